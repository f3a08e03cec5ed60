"""The sections on time: every operation's statistics, and the schemes of each NIST level."""

import math
from collections.abc import Iterator, Sequence

import plotly.graph_objects as go

from pqpico.analysis.presenting.report import charts, drawing, tables
from pqpico.analysis.presenting.report.blocks import Block, Figure, Heading, Notes, Pair
from pqpico.analysis.presenting.report.contents import Contents, Entry
from pqpico.analysis.statistics import costs, messages
from pqpico.analysis.statistics.costs import KINDS, Cost, by_kind
from pqpico.analysis.statistics.sizes import wire_bytes
from pqpico.table import Table, number, significant

_CACHES = {
    "warm": "with a warm flash cache",
    "cold": "with a cold flash cache",
    "": "with the cache's state not stated",
}

_COMPARED = {"kem": ("keygen", "encaps", "decaps"), "signature": ("keygen", "sign", "verify")}


def time(contents: Contents) -> Iterator[Block]:
    for entry in contents.entries:
        yield from contents.heading(entry)
        if not entry.figures:
            yield "No call has been timed."
            continue
        for kind, table in by_kind(entry.costs).items():
            yield Figure(charts.timings(entry, table), f"{kind}: medians, with a line from the least to the most.")
        for cache, words in _CACHES.items():
            if (statistics := tables.statistics(entry, cache)).rows:
                yield Heading(f"Milliseconds, {words}")
                yield statistics
        yield Heading("Cycles")
        yield tables.timings(entry)
        yield _throughput(entry)
    if any(entry.figures for entry in contents.entries):
        yield Notes(
            [
                "A mean's 95% interval is Student's. A median's is from the order statistics, and takes six calls.",
                "A percentile that n cannot support says what n it takes.",
                "An operation that takes a second or more is always timed cold, where it hardly matters.",
                "The model's low and high are how far timing parameters that no document fixes could move a figure.",
            ]
        )


def _throughput(entry: Entry) -> Table:
    rows = (
        (str(cost), name, number(slope, ",.1f"))
        for cost in entry.costs
        for name in cost.scheme.operations
        if len(cost.sizes_of(name)) > 1 and (slope := messages.cycles_a_byte(cost, name, cost.multiplier))
    )
    return Table.of("cycles-a-byte", ("Implementation", "Operation", "Cycles for each further byte"), 2, rows)


def levels(contents: Contents) -> Iterator[Block]:
    for entry in contents.entries:
        rated = sorted(
            (cost for cost in entry.costs if cost.scheme.nist_level), key=lambda cost: cost.scheme.nist_level or 0
        )
        kems, signatures = ([cost for cost in rated if cost.scheme.kind == kind] for kind in _COMPARED)
        if not kems and not signatures:
            continue
        yield from contents.heading(entry)
        yield (
            "Sizes are in bytes, and a signature of varying length is counted at its longest. "
            "The mean of ML-DSA signing is computed from its rejections, where it can be."
        )
        yield Pair(
            Figure(
                _trade_off(kems, ("encaps",), "Public key and ciphertext"),
                "Key encapsulation. Each dot is an implementation.",
            ),
            Figure(_trade_off(signatures, ("verify",), "Signature"), "Signatures. Each dot is an implementation."),
        )
        for kind, table in zip(_COMPARED, (kems, signatures), strict=True):
            if table:
                yield Heading(KINDS[kind])
                yield _by_level(kind, table)


def mean_ms(cost: Cost, operation: str) -> float | None:
    timing = cost.timing(cost.usual(operation))
    return timing.mean / cost.clock_mhz / 1000 if timing else None


def _by_level(kind: str, table: Sequence[Cost]) -> Table:
    operations = _COMPARED[kind]

    def line(cost: Cost) -> Sequence[str]:
        measured = [item.figures for item in cost.operations if not item.figures.failure]
        rams = [ram.total for row in measured if (ram := cost.ram(row))]
        linked = costs.link([(cost, [row.operation for row in measured])])
        sizes = {
            field.name: field.max_bytes
            for operation in cost.scheme.all_operations.values()
            for field in (*operation.inputs, *operation.outputs)
        }
        return (
            f"Level {cost.scheme.nist_level}",
            str(cost),
            *(significant(mean_ms(cost, name)) for name in operations),
            *map(number, (max(rams, default=None), linked and linked.flash_bytes)),
            *(number(sizes.get(name)) for name in ("pk", "ct", "sig")),
        )

    headings = ("Level", "Implementation", *(f"Mean {name} ms" for name in operations), "Most RAM", "Flash")
    return Table.of(f"{kind}-by-level", (*headings, "Public key", "Ciphertext", "Signature"), 2, map(line, table))


def _trade_off(table: Sequence[Cost], operations: Sequence[str], sent: str) -> drawing.Chart | None:
    points = [
        (f"Level {cost.scheme.nist_level}", cost, sum(wire_bytes(cost.scheme, operations).values()), ms)
        for cost in table
        if (ms := mean_ms(cost, operations[0]))
    ]
    if not points:
        return None
    figure, series = go.Figure(), [f"Level {level}" for level in (1, 2, 3, 5, 4)]
    for level in dict.fromkeys(point[0] for point in points):
        _, names, sizes, times = zip(*(point for point in points if point[0] == level), strict=True)
        figure.add_scatter(
            x=sizes,
            y=times,
            text=list(map(drawing.text, names)),
            mode="markers",
            marker=drawing.marker([*series, level], level) | {"opacity": 0.85},
            name=level,
            hovertemplate="%{text}: %{x:,} bytes, %{y:,.3~r} ms<extra></extra>",
        )
    # Each family is named once, at its fastest.
    for _, cost, size, ms in {point[1].scheme.family: point for point in sorted(points, key=lambda p: -p[3])}.values():
        place = {"x": math.log10(size), "y": math.log10(ms), "xanchor": "left", "xshift": 6, "showarrow": False}
        figure.add_annotation(text=drawing.text(cost.scheme.family), font_size=11, **place)
    return drawing.finish(
        figure,
        340,
        xaxis=drawing.log_axis(f"{sent}, in bytes", [point[2] for point in points]),
        yaxis=drawing.log_axis(f"ms for {operations[0]}", [point[3] for point in points]),
        showlegend=True,
    )
