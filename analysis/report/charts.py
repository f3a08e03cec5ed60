"""The report's charts, as plotly figures in JSON."""

import html
import json
from itertools import groupby
from typing import Any

import plotly.graph_objects as go

from pqpico.analysis import signing
from pqpico.analysis.report.contents import Comparison, Entry, title

Chart = dict[str, Any]

# Okabe and Ito's palette, which readers with any kind of colour vision can tell apart.
_COLOURS = {"ml-kem": "#0072b2", "ml-dsa": "#d55e00", "": "#009e73"}
_FAMILIES = {"ml-kem": "ML-KEM", "ml-dsa": "ML-DSA", "": "Others"}
_INK, _RULE = "#1d2530", "#e3e7ec"
_BAR_HEIGHT = 21


def _family(scheme: str) -> str:
    return next(prefix for prefix in _COLOURS if scheme.startswith(prefix))


def _name(scheme: str, impl: str, operation: str) -> str:
    """plotly reads a few HTML tags in its text, and names come from users' files."""
    return html.escape(f"{title(scheme, impl)} {operation}")


def _finish(figure: go.Figure, height: int, **layout: object) -> Chart:
    axis = {
        "gridcolor": _RULE,
        "zerolinecolor": _INK,
        "automargin": True,
        "ticks": "outside",
        "tickcolor": "white",
        "fixedrange": True,
    }
    figure.update_layout(
        template="none",
        height=height,
        font={"family": "system-ui, sans-serif", "size": 12, "color": _INK},
        margin={"l": 8, "r": 16, "t": 32, "b": 8},
        legend={
            "orientation": "h",
            "y": 1,
            "yanchor": "bottom",
            "x": 1,
            "xanchor": "right",
            "traceorder": "normal",
        },
        xaxis=axis,
        yaxis=axis,
    )
    figure.update_layout(**layout)
    chart: Chart = json.loads(figure.to_json())
    return chart


def _bars(figure: go.Figure, names: list[str], **layout: object) -> Chart:
    order = {
        "categoryorder": "array",
        "categoryarray": names,
        "autorange": "reversed",
        "showgrid": False,
        "dtick": 1,
        "ticksuffix": " ",
    }
    return _finish(figure, 90 + _BAR_HEIGHT * len(names), yaxis=order, **layout)


def parity(item: Comparison) -> Chart:
    rows, figure = item.result.rows, go.Figure()
    cycles = [value for row in rows for value in (row.measured_cycles, row.simulated_cycles)]
    ends = [min(cycles) / 1.4, max(cycles) * 1.4]
    figure.add_scatter(
        x=ends, y=ends, mode="lines", line={"color": "#9aa4b1", "width": 1}, name="Equal", hoverinfo="skip"
    )
    for family, colour in _COLOURS.items():
        if chosen := [row for row in rows if _family(row.scheme) == family]:
            figure.add_scatter(
                x=[row.measured_cycles for row in chosen],
                y=[row.simulated_cycles for row in chosen],
                text=[f"{_name(row.scheme, row.impl, row.operation)}: {row.error_percent:+.2f}%" for row in chosen],
                mode="markers",
                marker={"color": colour, "size": 9, "opacity": 0.85},
                name=_FAMILIES[family],
                hovertemplate="%{text}<extra></extra>",
            )
    axis = {"type": "log", "tickformat": "~s", "dtick": "D2"}
    return _finish(
        figure,
        max(360, 90 + _BAR_HEIGHT * len(rows)),
        xaxis=axis | {"title": f"{item.measured_title} cycles"},
        yaxis=axis | {"title": "Simulated cycles"},
    )


def errors(item: Comparison) -> Chart:
    rows = item.result.rows
    names = [_name(row.scheme, row.impl, row.operation + ", first try" * (row.basis == "first try")) for row in rows]
    figure = go.Figure(
        go.Bar(
            y=names,
            x=[row.error_percent for row in rows],
            orientation="h",
            marker_color=[_COLOURS[_family(row.scheme)] for row in rows],
            error_x={
                "array": [row.high_percent or 0 for row in rows],
                "arrayminus": [-(row.low_percent or 0) for row in rows],
                "color": _INK,
                "thickness": 1,
                "width": 2,
            },
            hovertemplate="%{y}: %{x:+.2f}%<extra></extra>",
        )
    )
    return _bars(figure, names, xaxis={"title": f"Simulated less {item.measured_title.lower()}", "ticksuffix": "%"})


def timings(entry: Entry) -> Chart | None:
    """Dots, because a bar's length means nothing on a logarithmic axis."""
    rows, per_ms = [row for row in entry.figures if row.median], entry.run.record.clock_mhz * 1000
    figure = go.Figure()
    for family, colour in _COLOURS.items():
        if chosen := [row for row in rows if _family(row.scheme) == family]:
            figure.add_scatter(
                y=[_name(row.scheme, row.impl, row.operation) for row in chosen],
                x=[(row.median or 0) / per_ms for row in chosen],
                error_x={
                    "array": [((row.most or 0) - (row.median or 0)) / per_ms for row in chosen],
                    "arrayminus": [((row.median or 0) - (row.least or 0)) / per_ms for row in chosen],
                    "thickness": 1.5,
                    "width": 0,
                },
                mode="markers",
                marker={"color": colour, "size": 9},
                name=_FAMILIES[family],
                hovertemplate="%{y}: %{x:,.2f} ms<extra></extra>",
            )
    names = [_name(row.scheme, row.impl, row.operation) for row in rows]
    axis = {
        "type": "log",
        "title": f"Milliseconds at {entry.run.record.clock_mhz} MHz ({entry.source})",
        "tickformat": ",~g",
        "dtick": "D2",
    }
    return _bars(figure, names, xaxis=axis, yaxis_showgrid=True) if rows else None


def signatures(entry: Entry) -> Chart | None:
    samples = [item for item in entry.run.samples() if item.cycles and signing.loops(item.scheme, item.operation)]
    figure, per_ms, names = go.Figure(), entry.run.record.clock_mhz * 1000, []
    for (scheme, impl), group in groupby(
        sorted(samples, key=lambda item: (item.scheme, item.impl)), lambda item: (item.scheme, item.impl)
    ):
        times = [(item.cycles or 0) / per_ms for item in group]
        names.append(_name(scheme, impl, f"(n = {len(times)})"))
        figure.add_box(
            x=times,
            name=names[-1],
            boxpoints="all",
            jitter=0.6,
            pointpos=0,
            marker={"color": _COLOURS["ml-dsa"], "size": 5},
            fillcolor="rgba(0,0,0,0)",
            line_width=1,
        )
    axis = {"title": f"Milliseconds to sign ({entry.source})", "rangemode": "tozero"}
    return (
        _finish(figure, 100 + 70 * len(names), xaxis=axis, yaxis_autorange="reversed", showlegend=False)
        if names
        else None
    )


def memory(entry: Entry) -> Chart | None:
    rows = [row for row in entry.figures if row.stack_bytes]
    static = {image.name: image.sizes.static_ram_bytes for image in entry.run.record.images}
    names = [_name(row.scheme, row.impl, row.operation) for row in rows]
    parts: dict[str, tuple[str, list[float | None]]] = {
        "Stack": ("#0072b2", [row.stack_bytes for row in rows]),
        "Heap": ("#e69f00", [row.heap_bytes for row in rows]),
        "Static": ("#009e73", [static.get(row.image) for row in rows]),
    }
    figure = go.Figure()
    for name, (colour, values) in parts.items():
        if any(values):
            kib = [(value or 0) / 1024 for value in values]
            figure.add_bar(
                y=names,
                x=kib,
                orientation="h",
                name=name,
                marker_color=colour,
                hovertemplate="%{y}: %{x:,.1f} KiB",
            )
    return (
        _bars(figure, names, barmode="stack", xaxis={"title": "KiB of RAM, without keys and buffers"}) if rows else None
    )
