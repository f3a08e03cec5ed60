"""The sections that say whether to trust the figures: against silicon, the checks, and provenance."""

from collections.abc import Iterator

from pqpico.analysis.presenting.report import charts, tables
from pqpico.analysis.presenting.report.blocks import Block, Callout, Facts, Figure, Heading, Notes, Pair
from pqpico.analysis.presenting.report.contents import Contents


def silicon(contents: Contents) -> Iterator[Block]:
    for item in contents.comparisons:
        if len(contents.comparisons) > 1:
            yield Heading(f"{item.simulated.name} and {item.measured.name}", item.measured.source)
        yield Pair(
            Figure(charts.parity(item), "Each dot is an operation."),
            Figure(
                charts.errors(item),
                "Whiskers show how far each figure could move within what is still unknown about the flash cache.",
            ),
        )
        yield Figure(
            charts.error_split(item), "The part of each error that another number of misses explains, and the rest."
        )
        yield tables.comparison(item)
        notes = [*item.result.notes, *item.measured.run.record.warnings]
        if all(row.core_error_cycles is None for row in item.result.rows):
            notes.append("No error is split into core and cache: that takes the cache's counters on the same calls.")
        if any(row.basis == "first try" for row in item.result.rows):
            notes.append(
                "ML-DSA signing loops until a try succeeds, so its means are not compared. "
                "The costs of a first try and of each kind of rejection are."
            )
        yield Notes(
            notes + [f"{row.scheme} {row.operation} is not compared: {row.reason}." for row in item.result.skipped]
        )
        if item.result.probes:
            yield Heading("Timing rules")
            yield tables.probes(item)


def checks(contents: Contents) -> Iterator[Block]:
    if any(entry.run.record.images for entry in contents.entries):
        yield "How many calls of each kind were checked on each image, and what judged their outputs."
    for entry in contents.entries:
        if entry.run.record.images:
            yield from contents.heading(entry)
            for result in entry.run.record.checks.values():
                yield from (Callout("bad", test, message) for test, message in result.failures.items())
            yield tables.checks(entry)


def provenance(contents: Contents) -> Iterator[Block]:
    for entry in contents.all_entries:
        yield Heading(entry.name, entry.source)
        yield Facts(tables.provenance(entry))
        yield tables.images(entry)
