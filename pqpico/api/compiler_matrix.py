"""Renews the manual's tables of compilers: the quick campaign's cycles, and what `ct` finds at each level."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pqpico import cache, catalog, resources, timing
from pqpico.analysis.presenting import compiler_tables as tables
from pqpico.analysis.presenting.compiler_tables import Cycles, Leak, Leaks, Row
from pqpico.api.simulating import simulate
from pqpico.api.stored_verdicts import MATRIX, leaks_basis
from pqpico.build.builder import build
from pqpico.calls import scope
from pqpico.errors import CheckError, InputError, MissingError
from pqpico.files import digest_of, write_together
from pqpico.images.image import ImageRecord
from pqpico.images.settings import BuildSettings
from pqpico.inspection import constant_time
from pqpico.inspection.declarations import Declarations
from pqpico.inspection.subject import Subject
from pqpico.runs.record import Campaign
from pqpico.simulator.target import Simulator
from pqpico.sources import toolchain

log = logging.getLogger(__name__)

PAGES = {"docs/compilers.md": tables.cycles_table, "docs/constant-time.md": tables.verdict_tables}

_OUR_EFFORT, _EFFORT = constant_time.Effort(runs=2, secrets=3), constant_time.Effort(runs=2, secrets=0)


def renew(compilers: Sequence[str | None]) -> list[Path]:
    """Measures each row whose basis has changed, and saves it at once. Returns the files that hold the rows."""
    if not set(compilers) <= set(toolchain.NAMES):
        raise InputError(f"--compiler: the manual's tables have only {', '.join(toolchain.NAMES)}.")
    for compiler in map(str, compilers):
        renew_verdicts(compiler, tables.SUBJECTS)
        renew_cycles(compiler)
    return save([])


def stored() -> list[Row]:
    return tables.parse((_checkout() / MATRIX).read_text())


def save(rows: Iterable[Row]) -> list[Path]:
    """Under a lock, so that each compiler's rows may be measured by a command of its own."""
    with cache.locked("compiler-tables"):
        merged = list({tables.place_of(row): row for row in (*stored(), *rows)}.values())
        files = {_checkout() / MATRIX: tables.to_text(merged)}
        for name, render in PAGES.items():
            files[_checkout() / name] = tables.in_page((_checkout() / name).read_text(), render(merged))
        write_together(files)
    return list(files)


def renew_cycles(compiler: str) -> None:
    images = build(scope.implementations(catalog.load(), (), Campaign()), BuildSettings(compiler=compiler))
    known = {row.basis for row in stored() if row.compiler == compiler}
    if stale := [str(image.record) for image in images if _cycles_basis(image.record) not in known]:
        save(measure_cycles(compiler, stale))


def measure_cycles(compiler: str, subjects: Sequence[str] = ()) -> list[Cycles]:
    """Raises CheckError unless the campaign passes."""
    with cache.scratch() as scratch:
        result = simulate(subjects, compiler=compiler, out=scratch / "run")
        result.check()
    rows = []
    for image in result.run.record.images:
        figures = [row for row in result.rows if row.image == image.name and row.median]
        names = [row.operation for row in figures]
        medians = {
            row.operation if names.count(row.operation) == 1 else f"{row.operation}, {row.msg_bytes:,} bytes": round(
                row.median or 0
            )
            for row in figures
        }
        rows.append(Cycles(subject=str(image), compiler=compiler, basis=_cycles_basis(image), medians=medians))
    return rows


def renew_verdicts(compiler: str, subjects: Sequence[str], levels: Sequence[str] = tables.LEVELS) -> None:
    implementations = [catalog.select_one(catalog.load(), name) for name in subjects]
    known = {(*tables.place_of(row), row.basis) for row in stored()}
    with Simulator() as simulator:
        for level in levels:
            for item, image in zip(implementations, build(implementations, _settings(compiler, level)), strict=True):
                if (
                    "leaks",
                    str(item),
                    compiler,
                    level,
                    leaks_basis(image.record, Declarations.of(item)),
                ) not in known:
                    log.info("Checking %s under %s at %s", item, compiler, level)
                    save([find_leaks(simulator, str(item), compiler, level)])


def find_leaks(simulator: Simulator, name: str, compiler: str, level: str) -> Leaks:
    subject = Subject(simulator, catalog.select_one(catalog.load(), name), _settings(compiler, level))
    found: list[Leak] = []
    for operation in subject.implementation.scheme.operations.values():
        if constant_time.secret_inputs(subject, operation):
            verdict = constant_time.check(subject, operation, _effort(name))
            found += (leaks := list(_leaks_in(verdict)))
            if verdict.passed == bool(leaks):
                raise CheckError(f"{name} {operation.name} under {compiler} at {level}: its cycles vary in the cache.")
    basis = leaks_basis(subject.image.record, subject.declarations)
    return Leaks(subject=name, compiler=compiler, level=level, basis=basis, found=tuple(dict.fromkeys(found)))


def _effort(name: str) -> constant_time.Effort:
    if name.startswith("slh-dsa"):
        return constant_time.Effort(runs=1, secrets=0)  # one signature takes every path, in 350 million cycles
    return _OUR_EFFORT if name in tables.OURS else _EFFORT


def _leaks_in(verdict: constant_time.Verdict) -> Iterator[Leak]:
    """Cycles that vary are listed only if no finding accounts for them."""
    for finding in verdict.findings:
        yield Leak(operation=verdict.operation, what=finding.kind, function=finding.function, source=finding.source)
    for function in verdict.timing.undeclared if verdict.timing and not verdict.findings else ():
        yield Leak(operation=verdict.operation, what="cycles", function=function, source="")


def _settings(compiler: str, level: str) -> BuildSettings:
    return BuildSettings.model_validate({"compiler": compiler} | ({"lto": True} if level == "LTO" else {"opt": level}))


def _cycles_basis(image: ImageRecord) -> str:
    return digest_of(image.sha256, timing.rules_digest())[:12]


def _checkout() -> Path:
    if resources.CHECKOUT is None:
        raise MissingError("`tabulate` rewrites pqpico's own files, so it needs a checkout of its repository.")
    return resources.CHECKOUT
