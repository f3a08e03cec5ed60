"""A survey as one table in the shape of pqm4's, with the Cortex-M4's published figures beside ours."""

from collections import Counter
from collections.abc import Iterator, Sequence

from pqpico.analysis.presenting.export import markdown_text, to_markdown
from pqpico.analysis.reading.pqm4 import Benchmarks, Published
from pqpico.runs.samples import DOES_NOT_FIT, OK
from pqpico.runs.survey import Finding, Surveyed
from pqpico.table import Table, number

_HEADINGS = (
    *("implementation", "operation", "result", "supplied, % of cycles"),
    *("cycles", "M4 cycles", "times M4", "stack", "M4 stack", "heap", "code", "M4 code"),
    *("hashing %", "M4 hashing %", "needs at least"),
)
_TEXT_COLUMNS = 4
_MOST_MESSAGE_LINES = 40


def table(surveyed: Sequence[Surveyed], published: Benchmarks | None) -> Table:
    rows = (
        _row(item, finding, published.of(item.scheme, item.impl, finding.operation) if published else Published())
        for item in surveyed
        for finding in item.findings
    )
    return Table.of("survey", _HEADINGS, _TEXT_COLUMNS, rows)


def _row(item: Surveyed, ours: Finding, m4: Published) -> list[str]:
    result = ours.status if ours.status != OK else "ok, alone" if ours.is_alone else "ok"
    result += ", flash" if ours.memory == "flash" else ""
    return [
        str(item),
        ours.operation,
        result,
        ", ".join(f"{name} {percent:.1f}" for name, percent in ours.substitute_percents.items()),
        number(ours.cycles),
        number(m4.cycles),
        number(ours.cycles / m4.cycles if ours.cycles and m4.cycles else None, ".2f"),
        number(ours.stack_bytes),
        number(m4.stack_bytes),
        number(ours.heap_bytes or None),
        number(ours.flash_bytes),
        number(m4.text_bytes),
        number(ours.hashing_percent, ".1f"),
        number(m4.hashing_percent, ".1f"),
        number(ours.needed_bytes),
    ]


def summary(surveyed: Sequence[Surveyed], waiting: Sequence[str] = ()) -> str:
    counts = Counter(finding.status for item in surveyed for finding in item.findings)
    failed = counts.total() - counts[OK] - counts[DOES_NOT_FIT]
    return (
        f"Implementations surveyed: {len(surveyed)} of {len(surveyed) + len(waiting)}. "
        f"Operations with a checked figure: {counts[OK]}; "
        f"too big for the chip: {counts[DOES_NOT_FIT]}; failed: {failed}."
    )


def failures(surveyed: Sequence[Surveyed]) -> list[str]:
    """Each message once, since all the operations of an implementation that does not build have the same."""
    findings = (finding for item in surveyed for finding in item.findings)
    return list(dict.fromkeys(finding.message for finding in findings if finding.is_failure))


def remarks(surveyed: Sequence[Surveyed]) -> Iterator[str]:
    supplied = dict.fromkeys(f"{name}: {what}" for item in surveyed for name, what in item.substitutes.items())
    if supplied:
        yield f"Supplied by pqpico: {'; '.join(supplied)}."
    for item in surveyed:
        yield from item.warnings
        if item.checked_by.startswith("round trips"):
            yield f"{item} was checked only by {item.checked_by}."


def markdown(surveyed: Sequence[Surveyed], published: Benchmarks | None, waiting: Sequence[str], how: str) -> str:
    """`how` says how the figures were taken."""
    parts = ["# Survey", how, summary(surveyed, waiting), *map(markdown_text, remarks(surveyed))]
    if waiting:
        parts.append(f"Not measured: {markdown_text(', '.join(waiting))}.")
    if surveyed:
        parts.append(to_markdown(table(surveyed, published), padded=False).rstrip())
    if messages := failures(surveyed):
        parts.append("## Failures")
        parts += ["\n".join(f"    {line}" for line in text.splitlines()[:_MOST_MESSAGE_LINES]) for text in messages]
    return "\n\n".join(parts) + "\n"
