"""The section on how long ML-DSA may take to sign."""

from collections.abc import Iterator, Sequence

import numpy as np
import plotly.graph_objects as go

from pqpico import units
from pqpico.analysis.presenting.report import charts, drawing
from pqpico.analysis.presenting.report.blocks import Block, Figure, Notes
from pqpico.analysis.presenting.report.contents import Contents, Entry
from pqpico.analysis.statistics import signing, tail
from pqpico.analysis.statistics.costs import Cost, OperationCost
from pqpico.analysis.statistics.tail import Tail
from pqpico.table import Number, Table, number, significant

_LEAST_CHANCE = 1e-9
_CURVE_TO_PERCENT = 99.99
_MOST_CURVES = 6

_Modelled = tuple[Cost, OperationCost, Tail]


def section(contents: Contents) -> Iterator[Block]:
    signers = [entry for entry in contents.entries if any(map(_signings, entry.costs))]
    if signers:
        yield (
            "ML-DSA signs by trying until a try passes three checks: on the response (z), the low bits (r) and the "
            "hint (h). FIPS 204's parameters give the chance that each fails, and the timed signatures give what "
            "each failure costs. Together they give the whole distribution, far beyond what the sample shows."
        )
    for entry in signers:
        yield from contents.heading(entry)
        modelled, others = [], []
        for cost in entry.costs:
            for item in _signings(cost):
                if (timing := cost.timing(item)) and timing.tail:
                    modelled.append((cost, item, timing.tail))
                else:
                    others.append(str(cost))
        for scheme in dict.fromkeys(cost.scheme.name for cost, _, _ in modelled):
            curves = [row for row in modelled if row[0].scheme.name == scheme][:_MOST_CURVES]
            yield Figure(
                _curves(entry, curves), f"{scheme.upper()}. Lines are computed, and dots are the signatures timed."
            )
        yield _distribution(entry, modelled, contents.options.deadlines_s)
        yield _parts(entry, modelled)
        if any(model.setup is None for _, _, model in modelled):
            yield Notes(["A set-up is missing where the sample had no failed hint to tell it from the first try."])
        yield Figure(
            charts.signatures(entry),
            "The signatures timed: quartiles and outliers. Implementations sign the same inputs.",
        )
        if others:
            reason = "that takes eight or more signatures, with known rejections of both common kinds"
            yield Notes([f"No tail is computed for {', '.join(others)}: {reason}."])


def _signings(cost: Cost) -> list[OperationCost]:
    return [item for item in cost.sizes_of("sign") if signing.loops(cost.scheme.name, "sign") and item.timings]


def _chance(value: float) -> Number:
    if value < _LEAST_CHANCE:
        return Number(value, "< 1 in 10^9")
    return Number(value, f"{value:.1%}" if value >= 0.01 else f"1 in {float(f'{1 / value:.2g}'):,.0f}")


def _distribution(entry: Entry, modelled: Sequence[_Modelled], deadlines_s: Sequence[float]) -> Table:
    per_ms = entry.cycles_per_ms
    rows = (
        (
            str(cost),
            number(item.figures.n),
            *(significant((cycles or 0) / per_ms) for cycles in (item.figures.mean, model.mean)),
            *(significant(model.percentile(percent) / per_ms) for percent in (50, 99, 99.9)),
            *(_chance(model.chance_over(1000 * seconds * per_ms)) for seconds in deadlines_s),
        )
        for cost, item, model in modelled
    )
    headings = ("Implementation", "n", "Sample's mean ms", "Mean ms", "Median ms", "p99 ms", "p99.9 ms")
    missed = (f"Chance of missing {units.show_seconds(seconds)}" for seconds in deadlines_s)
    return Table.of("signing-tail", (*headings, *missed), 1, rows)


def _parts(entry: Entry, modelled: Sequence[_Modelled]) -> Table:
    rows = (
        (
            str(cost),
            *(
                significant(cycles and cycles / entry.cycles_per_ms, 3)
                for cycles in (model.setup, model.first_try, model.z_step, model.r_step, model.setup and model.h_step)
            ),
            *(number(100 * chance, ".1f", "%") for chance in tail.chances(model.scheme)),
        )
        for cost, _, model in modelled
    )
    times = ("Set-up ms", "With a first success", "Each z", "Each r", "Each h")
    return Table.of("signing-costs", ("Implementation", *times, "Chance of z", "Of r", "Of h", "Of success"), 1, rows)


def _curves(entry: Entry, modelled: Sequence[_Modelled]) -> drawing.Chart:
    figure, per_ms = go.Figure(), entry.cycles_per_ms
    for (cost, item, model), colour in zip(modelled, drawing.PALETTE, strict=False):
        name = drawing.text(f"{cost.impl} {cost.build}".rstrip())
        cycles = np.linspace(0, model.percentile(_CURVE_TO_PERCENT), 120)
        figure.add_scatter(
            x=[round(float(value) / per_ms, 2) for value in cycles],
            y=[float(f"{model.chance_over(value):.4g}") for value in cycles],
            mode="lines",
            line={"color": colour, "width": 1.5},
            name=name,
            legendgroup=name,
            hovertemplate="%{x:,.0f} ms: %{y:.2~%}",
        )
        times = sorted(round((sample.cycles or 0) / per_ms, 2) for sample in entry.samples(item.figures))
        figure.add_scatter(
            x=times,
            y=[round(1 - (rank + 0.5) / len(times), 5) for rank in range(len(times))],
            mode="markers",
            marker={"color": colour, "size": 4, "opacity": 0.6},
            legendgroup=name,
            showlegend=False,
            hoverinfo="skip",
        )
    return drawing.finish(
        figure,
        300,
        xaxis={"title": f"Deadline in ms ({entry.source})", "rangemode": "tozero"},
        yaxis={"type": "log", "title": "Chance of missing it", "tickformat": ".2~%", "dtick": 1},
        showlegend=True,
    )
