"""The sections that set one scheme's implementations side by side, and one implementation's builds."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from pqpico.analysis.presenting.report import drawing
from pqpico.analysis.presenting.report.blocks import Block, Figure
from pqpico.analysis.presenting.report.contents import Contents, Entry, operation_title
from pqpico.analysis.presenting.report.drawing import Dot
from pqpico.analysis.statistics import costs
from pqpico.analysis.statistics.costs import Cost
from pqpico.analysis.statistics.figures import Figures
from pqpico.analysis.statistics.pairing import mean_cycles, pair
from pqpico.table import Table, number

_REFERENCES = ("clean", "mbedtls")

_Rival = tuple[Cost, Figures]


def _rivals(entry: Entry, shared: Callable[[Cost], Hashable]) -> list[list[_Rival]]:
    """Groups of two or more that have done the same operation."""
    groups: dict[Hashable, list[_Rival]] = defaultdict(list)
    for cost in entry.costs:
        for row in (item.figures for item in cost.operations if cost.passed and item.figures.mean):
            groups[shared(cost), row.operation, row.msg_bytes, row.cache].append((cost, row))
    return [group for group in groups.values() if len(group) > 1]


def _footprint(cost: Cost, row: Figures) -> tuple[str, str]:
    ram, linked = cost.ram(row), costs.link([(cost, [row.operation])])
    return number(ram and ram.total), number(linked and linked.flash_bytes)


def implementations(contents: Contents) -> Iterator[Block]:
    for entry in contents.entries:
        rows: list[Sequence[str]] = []
        gains = []
        for group in _rivals(entry, lambda cost: (cost.scheme.name, cost.image and cost.image.settings)):
            group.sort(key=lambda rival: rival[0].impl not in _REFERENCES)
            (first, baseline), build = group[0], max(cost.build for cost, _ in group)
            for cost, row in group:
                if pairs := pair(entry.samples(baseline), entry.samples(row)):
                    name = f"{cost.scheme.name} {operation_title(row)} {build}".rstrip()
                    theirs, its = mean_cycles(pairs)
                    ratio = theirs / its
                    figures = number(len(pairs)), number(its), number(ratio, ".2f"), number(row.stack_bytes)
                    rows.append((name, cost.impl, *figures, *_footprint(cost, row)))
                    if cost is not first:
                        gains.append(Dot(name, cost.impl, ratio))
        if gains:
            yield from contents.heading(entry)
            yield Figure(
                drawing.dots(gains, "Times as fast as the reference", {"The reference": 1}),
                "Each comparison is of the mean over the same inputs, call for call.",
            )
            headings = ("Operation", "Implementation", "Same inputs", "Mean cycles", "Times as fast", "Stack")
            yield Table.of("implementations", (*headings, "RAM in all", "Flash"), 2, rows)


def builds(contents: Contents) -> Iterator[Block]:
    for entry in contents.entries:
        rows: list[Sequence[str]] = []
        groups = _rivals(entry, lambda cost: (cost.scheme.name, cost.impl))
        if groups:
            yield from contents.heading(entry)
        for group in groups:
            first, row = group[0]
            name = f"{first.scheme.name}:{first.impl} {operation_title(row)}"
            best = min(row.mean or 0 for _, row in group)
            working, stalled = {}, {}
            for cost, row in group:
                ms = (row.mean or 0) / entry.cycles_per_ms
                stalled[cost.build] = ms * (row.stalled_percent or 0) / 100
                working[cost.build] = ms - stalled[cost.build]
                shares = (
                    number(100 * ((row.mean or 0) / best - 1), "+.1f", "%"),
                    number(row.stalled_percent, ".1f", "%"),
                )
                rows.append((name, cost.build, number(row.mean), *shares, *_footprint(cost, row)))
            chart = drawing.bars({"Working": working, "Stalled on flash": stalled}, "Mean ms", stacked=True)
            yield Figure(chart, f"{name}.")
        headings = ("Operation", "Build", "Mean cycles", "Over the fastest", "Stalled on flash", "RAM in all", "Flash")
        yield Table.of("builds", headings, 2, rows)
