"""The branches and addresses that depend on a secret."""

import itertools
import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from pqpico import catalog, limits
from pqpico.api import arguments, settings
from pqpico.api.arguments import AnyPath, Paths, Texts
from pqpico.api.failures import Judged, our_errors
from pqpico.api.listing import available
from pqpico.api.settings import OptionsButCompiler, build_settings
from pqpico.errors import InputError, suggestion
from pqpico.inspection import accepting, constant_time
from pqpico.inspection.causes import cause_of
from pqpico.inspection.constant_time import Verdict
from pqpico.inspection.declarations import matches
from pqpico.inspection.subject import Only, Subject
from pqpico.runs.record import Campaign
from pqpico.simulator.target import Simulator

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ConstantTimeResult(Judged):
    checks: list[Verdict]
    """One for each operation that has a secret input, under each compiler."""

    @property
    def problem(self) -> str | None:
        several = len({item.compiler for item in self.checks}) > 1
        failed = [
            f"{item.scheme}:{item.impl} {item.operation}" + (f" under {item.compiler}" if several else "")
            for item in self.checks
            if not item.passed
        ]
        if not failed:
            return None
        return (
            f"Something depends on a secret in: {', '.join(failed)}.\n"
            "Declare what is public by design in inspect.toml, or use --accept: see docs/constant-time.md."
        )


@our_errors()
def check_constant_time(
    selectors: str | Iterable[str],
    *,
    operation: Texts = None,
    runs: int | None = None,
    secrets: int | None = None,
    declarations: Paths = None,
    seed: int = 0,
    scheme_dir: Paths = None,
    compiler: Paths = None,
    accept: AnyPath | None = None,
    reason: str | None = None,
    cause: Texts = None,
    on_check: Callable[[Verdict], object] | None = None,
    **build: Unpack[OptionsButCompiler],
) -> ConstantTimeResult:
    """Follows the secrets through each operation, and times it with many. `on_check` is given each verdict at once.

    With `accept`, the findings of each `cause` (all by default) are recorded in that file, with the `reason`.
    """
    builds = [build_settings({**build, "compiler": name}) for name in settings.compiler_names(compiler)]
    implementations = catalog.select(available(scheme_dir), arguments.some_texts("A selector", selectors))
    known = [name for item in implementations for name in item.scheme.operations]
    wanted = settings.operation_names(operation) or known
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f"No chosen scheme has an operation {unknown[0]!r}. {suggestion(unknown[0], known)}")
    declared = arguments.paths("--declarations", declarations)
    causes, record = arguments.texts("--cause", cause), arguments.optional_path("--accept", accept)
    why = "" if reason is None else arguments.text("--reason", reason).strip()
    if bool(record) != bool(why):
        raise InputError("--accept FILE and --reason TEXT go together: the file says why its findings are accepted.")
    declared += [record] if record and record.exists() else []
    effort = constant_time.Effort(
        runs=arguments.optional_whole("--runs", runs, limits.INSPECTED_CALLS),
        secrets=arguments.optional_whole("--secrets", secrets, limits.SECRETS),
        seed=settings.checked_seed(seed),
    )

    verdicts = []
    with Simulator() as simulator:
        for built_with, implementation in itertools.product(builds, implementations):
            chosen = [item for item in implementation.scheme.operations.values() if item.name in wanted]
            subject: Subject | None = None
            for item in chosen:
                if subject is None or subject.image.record.operations:
                    subject = Subject(
                        simulator, implementation, built_with, declared, Only(item.name, Campaign(), effort.seed)
                    )
                if not constant_time.secret_inputs(subject, item):
                    log.info("%s %s has no secret input.", implementation, item.name)
                    continue
                log.info("Checking %s %s", implementation, item.name)
                verdicts.append(constant_time.check(subject, item, effort))
                if record and _record(subject, verdicts[-1], record, why, causes):
                    declared += [] if record in declared else [record]
                    verdicts[-1] = constant_time.check(subject, item, effort)
                if on_check:
                    on_check(verdicts[-1])
    if not verdicts:
        raise InputError("No chosen operation has a secret input, so there is nothing to check.")
    _warn_of_unknown(causes, verdicts)
    return ConstantTimeResult(verdicts)


def _record(subject: Subject, verdict: Verdict, path: Path, reason: str, causes: Sequence[str]) -> bool:
    """Returns whether there was anything to accept. If so, the subject's declarations now have it too."""
    if entries := list(accepting.entries_for(verdict, reason, causes or ["*"])):
        accepting.append(path, entries)
        accepted = (*subject.declarations.accepted, *entries)
        subject.declarations = subject.declarations.model_copy(update={"accepted": accepted})
        log.info("Recorded in %s. Checking again with that; from now on, give it as --declarations.", path)
    return bool(entries)


def _warn_of_unknown(patterns: Sequence[str], verdicts: Sequence[Verdict]) -> None:
    names = {cause_of(finding) for item in verdicts for finding in (*item.findings, *item.accepted)}
    for pattern in patterns:
        if names and not any(matches(name, [pattern]) for name in names):
            log.warning("%s", f"No cause is named {pattern!r}. {suggestion(pattern, names, list_all=False)}".strip())
