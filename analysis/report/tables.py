"""The report's tables, as rows of text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pqpico.analysis.reconcile import Row, Step
from pqpico.analysis.report.contents import Comparison, Entry, title

_UNKNOWN = "\N{EN DASH}"


class Table(NamedTuple):
    headings: Sequence[str]
    text_columns: int
    rows: list[Sequence[str]]


def _number(value: float | None, form: str = ",.0f", unit: str = "") -> str:
    return _UNKNOWN if value is None else format(value, form).replace("-", "\N{MINUS SIGN}") + unit


def _range(low: float | None, high: float | None) -> str:
    return _UNKNOWN if low is None else f"{_number(low, '+.1f')} to {_number(high, '+.1f', '%')}"


def _table(headings: Sequence[str], text_columns: int, rows: Iterable[Sequence[str]]) -> Table:
    """Drops the columns in which nothing is known."""
    body = list(rows)
    kept = [
        column
        for column in range(len(headings))
        if column < text_columns or any(row[column] not in (_UNKNOWN, "") for row in body)
    ]
    return Table(
        [headings[column] for column in kept],
        text_columns,
        [[row[column] for column in kept] for row in body],
    )


def _cycles(item: Row | Step) -> tuple[str, str, str]:
    return _number(item.simulated_cycles), _number(item.measured_cycles), _number(item.error_percent, "+.2f", "%")


def comparison(item: Comparison) -> Table:
    theirs = item.measured_title
    rows: list[Sequence[str]] = []
    for row in item.result.rows:
        split = (_number(row.core_error_cycles, "+,"), _number(row.cache_error_cycles, "+,"))
        stack = (_number(row.simulated_stack_bytes), _number(row.measured_stack_bytes))
        rows.append(
            (
                title(row.scheme, row.impl),
                row.operation,
                row.basis,
                *_cycles(row),
                *split,
                _number(row.stalled_percent, ".1f", "%"),
                *stack,
            )
        )
        for step in row.steps:
            rows.append((title(row.scheme, row.impl), "", f"each {step.name}", *_cycles(step), *[""] * 5))
    headings = (
        "Scheme",
        "Operation",
        "Compared",
        "Simulated cycles",
        f"{theirs} cycles",
        "Error",
        "From the core",
        "From misses",
        "Stalled on flash",
        "Simulated stack",
        f"{theirs} stack",
    )
    return _table(headings, 3, rows)


def probes(item: Comparison) -> Table:
    """Those that do not hold come first."""
    verdicts = sorted(item.result.probes, key=lambda verdict: verdict.outcome == "holds")
    rows = (
        (row.probe, row.outcome, row.rule, *map(_number, (row.cycles, row.expected_cycles, row.xip_misses)))
        for row in verdicts
    )
    return _table(("Probe", "Outcome", "Rule", f"{item.measured_title} cycles", "Expected", "Misses"), 3, rows)


def timings(entry: Entry) -> Table:
    per_ms = entry.run.record.clock_mhz * 1000
    headings = (
        "Scheme",
        "Operation",
        "Cache",
        "n",
        "Median cycles",
        "Model's range",
        "Median ms",
        "Least ms",
        "Most ms",
        "Instructions",
        "Cache misses",
        "Leans on the RP2040's",
    )
    rows = (
        (
            title(row.scheme, row.impl),
            row.operation + (f", {row.msg_bytes:,} bytes" if row.msg_bytes is not None else ""),
            row.cache or "not stated",
            str(row.n),
            f"failed: {row.failure.replace('_', ' ')}" if row.failure else _number(row.median),
            _range(row.low_percent, row.high_percent),
            *(_number(value and value / per_ms, ",.2f") for value in (row.median, row.least, row.most)),
            _number(row.instructions),
            _number(row.xip_misses),
            row.leans_on if entry.source == "projection" else "",
        )
        for row in entry.figures
    )
    return _table(headings, 3, rows)


def memory(entry: Entry) -> Table:
    sizes = {image.name: image.sizes for image in entry.run.record.images}
    rows = []
    for row in entry.figures:
        size = sizes.get(row.image)
        static = (size.static_ram_bytes, size.flash_bytes, size.harness_flash_bytes) if size else (None,) * 3
        rows.append(
            (
                title(row.scheme, row.impl),
                row.operation,
                *map(_number, (row.stack_bytes, row.heap_bytes, *static)),
            )
        )
    return _table(("Scheme", "Operation", "Stack", "Heap", "Static RAM", "Flash", "Harness's flash"), 2, rows)


def checks(entry: Entry) -> Table:
    record, rows = entry.run.record, []
    for image in record.images:
        if result := record.checks.get(image.name):
            outcome = f"{len(result.failures)} failed" if result.failures else "passed"
            counts = (
                _number(result.cases.get(group)) for group in ("published", "nistkat", "seeded", "damaged", "timed")
            )
            rows.append((title(image.scheme, image.impl), outcome, result.oracle, *counts))
        else:
            rows.append((title(image.scheme, image.impl), "not finished", *[""] * 6))
    return _table(
        ("Scheme", "Suites", "Oracle", "Published vectors", "NIST KAT calls", "Seeded", "Damaged", "Timed"),
        3,
        rows,
    )


def images(entry: Entry) -> Table:
    rows = (
        (
            title(image.scheme, image.impl),
            " ".join(image.settings.compiler_options()) + f", in {image.settings.code}",
            image.sha256,
        )
        for image in entry.run.record.images
    )
    return _table(("Scheme", "Build", "SHA-256 of the UF2"), 3, rows)


def provenance(entry: Entry) -> list[tuple[str, str]]:
    record = entry.run.record

    def listed(values: dict[str, object]) -> str:
        return ", ".join(f"{name} {value}" for name, value in values.items() if value not in (None, ()))

    facts = {
        "Source": entry.source,
        "Credit": record.credit,
        "Made": record.created,
        "Clock": f"{record.clock_mhz} MHz",
        "Seed": record.seed,
        "Campaign": record.campaign and listed(record.campaign.model_dump()),
        "Timing model": record.timing_model and listed(record.timing_model.model_dump()),
        "Board": record.board and listed(record.board.model_dump(exclude={"probes"})),
        "Versions": listed(dict(record.tools)),
        "Commit": record.commit,
        "Notes": " ".join(record.warnings),
    }
    return [(name, str(value)) for name, value in facts.items() if value not in (None, "")]
