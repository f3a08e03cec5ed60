"""A profile's flame graph, as a plotly figure."""

import html
from collections import Counter
from itertools import cycle

import plotly.graph_objects as go

from pqpico.runs.profile import UNGROUPED, Profile, short_name, totals

# Okabe and Ito's palette, lightened so that black text reads on it.
_COLOURS = ("#8fc7ea", "#f2bf66", "#7fd1b9", "#e0a9c9", "#f2ea85", "#eda27a", "#b7b7f0")
_GREY = "#d5dae0"
_ROW_PIXELS = 24

_MOST_ROWS = 256
"""Deeper calls are drawn as part of their caller. Memory would grow with the square of the depth."""

_LEAST_SHARE = 0.0005
"""A narrower box is less than a pixel wide."""

_WIDTH_LETTERS, _FEWEST_LETTERS = 150, 5


def colours(profile: Profile) -> dict[str, str]:
    """A colour for each group. They go by the groups' names, so that two profiles of one family agree."""
    named = sorted(profile.groups.keys() - {UNGROUPED})
    return dict(zip(named, cycle(_COLOURS))) | {UNGROUPED: _GREY if named else _COLOURS[1]}


def flame_graph(profile: Profile) -> go.Figure:
    """Callees lie on their callers, as wide as their cycles and coloured by group. A click zooms in."""
    paths: list[tuple[str, ...]] = []
    cycles: Counter[tuple[str, ...]] = Counter()
    calls: Counter[tuple[str, ...]] = Counter()
    groups = {}
    with_callees = totals(profile.contexts, (context.cycles for context in profile.contexts))
    for context, total in zip(profile.contexts, with_callees, strict=True):
        callers = paths[context.parent] if context.parent >= 0 else ()
        if len(callers) == _MOST_ROWS:
            paths.append(callers)
            continue
        paths.append(path := (*callers, context.function))
        cycles[path] += total
        calls[path] += context.calls
        groups[path] = context.group

    shown = [path for path in cycles if cycles[path] >= _LEAST_SHARE * profile.cycles]
    ids = {path: str(number) for number, path in enumerate(shown)}
    palette = colours(profile)
    # plotly reads a few HTML tags in its text, and names come from users' files.
    boxes = go.Icicle(
        ids=list(ids.values()),
        parents=[ids.get(path[:-1], "") for path in shown],
        labels=[html.escape(_label(path[-1], cycles[path] / profile.cycles), quote=False) for path in shown],
        values=[cycles[path] for path in shown],
        hovertext=[
            f"{html.escape(path[-1], quote=False)}<br>{cycles[path]:,} cycles, {cycles[path] / profile.cycles:.1%}, "
            f"in {calls[path]:,} calls<br>{html.escape(groups[path], quote=False)}"
            for path in shown
        ],
        hoverinfo="text",
        branchvalues="total",
        tiling={"orientation": "v", "flip": "y"},
        marker={"colors": [palette.get(groups[path], _GREY) for path in shown], "line": {"color": "white", "width": 1}},
        leaf={"opacity": 1},
        pathbar={"visible": False},
        textposition="middle left",
    )
    layout = {
        "template": "none",
        "height": 16 + _ROW_PIXELS * max(2, *map(len, shown)),
        "margin": {"l": 0, "r": 0, "t": 8, "b": 8},
        "font": {"family": "system-ui, sans-serif", "size": 11, "color": "#1d2530"},
        "uniformtext": {"minsize": 11, "mode": "hide"},
    }
    return go.Figure(boxes, layout)


def _label(function: str, share: float) -> str:
    """Shortens a name to fit its box, since plotly hides one that does not.

    In a very narrow box the name is left whole, and appears when the reader zooms in."""
    name, room = short_name(function), int(share * _WIDTH_LETTERS) - 1
    return f"{name[: room - 1]}\N{HORIZONTAL ELLIPSIS}" if _FEWEST_LETTERS <= room < len(name) else name
