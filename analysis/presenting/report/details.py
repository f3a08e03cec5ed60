"""What a row opens: its figures, their distribution, its memory, its profile, `ct`'s verdict, and its command."""

import shlex
from collections.abc import Iterator

import numpy as np

from pqpico.analysis.presenting.report import quantities as q
from pqpico.analysis.presenting.report.contents import Contents, Entry, operation_title
from pqpico.analysis.statistics import messages
from pqpico.analysis.statistics.figures import Figures
from pqpico.images.image import ImageRecord
from pqpico.runs.profile import short_name
from pqpico.runs.record import DEFAULT_MSG_BYTES

_MOST_BINS = 24
_MOST_FUNCTIONS = 5

_TIME = (q.N, q.MEAN, q.SAMPLE_MEAN, q.MEDIAN, q.MEDIAN_CYCLES, q.LEAST, q.MOST, q.P99, q.TAIL_P99, q.STALLED)
_MEMORY = (q.STACK, q.HEAP, q.STATIC, q.BUFFERS, q.RAM, q.FLASH)


def data(contents: Contents) -> dict[str, object]:
    time = (*_TIME, q.energy(contents.options.supply))
    lines = {}
    for entry in contents.entries:
        for row in entry.figures:
            line, image = entry.line(row), entry.image(row)
            lines[entry.line_id(row)] = {
                "name": entry.implementation(row),
                "operation": operation_title(row),
                "image": f"{entry.number} {row.scheme} {row.impl} {row.image}",
                "about": f"{entry.source.capitalize()}, at {line.clock_mhz:g} MHz"
                + (f", with a {row.cache} cache." if row.cache else "."),
                "trouble": _trouble(row, line),
                "time": [quantity.of(line) for quantity in time],
                "memory": [quantity.of(line) for quantity in _MEMORY],
                "histogram": _histogram(entry, row) or _computed_histogram(entry, line),
                "spread": _spread(entry, row),
                "profile": list(_profile(entry, row)),
                "ct": _ct(contents, image, row) if image else [],
                "commands": _commands(entry, image, row) if image else {},
            }
    return {"time": time, "memory": _MEMORY, "lines": lines}


def _trouble(row: Figures, line: q.Line) -> str:
    if row.failure:
        return f"It has no figures: {row.failure.replace('_', ' ')}." + (f" It needs {row.need}." if row.need else "")
    if line.cost and not line.cost.passed:
        return "This implementation failed its checks. Do not rely on these figures."
    return "The run stopped before all of its checks were done." if line.cost and not line.cost.finished else ""


def _histogram(entry: Entry, row: Figures) -> dict[str, object] | None:
    cycles = [sample.cycles for sample in entry.samples(row) if sample.cycles]
    if row.failure or len(set(cycles)) < 2:
        return None
    counts, edges = np.histogram(np.array(cycles) / entry.cycles_per_ms, bins=min(_MOST_BINS, 2 * len(cycles)))
    return {"from": edges[0], "step": edges[1] - edges[0], "counts": counts.tolist(), "of": "Calls"}


def _computed_histogram(entry: Entry, line: q.Line) -> dict[str, object] | None:
    """For signing whose calls are not on record. It ends at the 99th percentile."""
    if not line.timing or not (tail := line.timing.tail):
        return None
    edges = np.linspace(0, line.timing.p99, _MOST_BINS + 1)
    shares = np.round(-100 * np.diff([tail.chance_over(edge) for edge in edges]), 2)
    return {"from": 0, "step": edges[1] / entry.cycles_per_ms, "counts": shares.tolist(), "of": "Computed share (%)"}


def _spread(entry: Entry, row: Figures) -> str:
    """What is said where there is no histogram."""
    if row.failure or not row.n:
        return "No call was timed."
    if row.n == 1:
        return "Only one call was timed."
    if row.least == row.most:
        return f"All {row.n:,} calls took the same number of cycles."
    least, most = (quantity.of(entry.line(row)) for quantity in (q.LEAST, q.MOST))
    return f"The {row.n:,} calls took from {least} to {most} ms. Only their statistics are on record."


def _profile(entry: Entry, row: Figures) -> Iterator[tuple[str, str]]:
    found = (item for item in entry.profiles if (item.image, item.operation) == (row.image, row.operation))
    if profile := next(found, None):
        for item in profile.functions[:_MOST_FUNCTIONS]:
            yield short_name(item.name), f"{item.self_cycles / profile.cycles:.1%}"


def _ct(contents: Contents, image: ImageRecord, row: Figures) -> list[str]:
    """Empty if no verdict is stored for this very code."""
    if (found := contents.options.verdicts(image, row.operation)) is None:
        return []
    lines = [f"Depends on a secret: {kind} in {short_name(function)}." for kind, function in found[:_MOST_FUNCTIONS]]
    lines += [f"And {len(found) - len(lines)} more."] if len(found) > len(lines) else []
    return lines or ["ct has been run on this very code, and reports nothing in this operation."]


def _commands(entry: Entry, image: ImageRecord, row: Figures) -> dict[str, str]:
    record, cost = entry.run.record, entry.line(row).cost
    build = _build_options(image)
    sim = ["pqpico", "sim", str(image), "--operation", row.operation, *build]
    sim += ["--runs", str(row.n)] if row.n else []
    sim += ["--seed", str(record.seed)] if record.seed else []
    sim += ["--cache", "cold"] if record.campaign and record.campaign.cache == "cold" else []
    if record.campaign and record.campaign.messages:
        sim += ["--messages", "FILE"]
    elif row.msg_bytes is not None and cost:
        is_chosen = messages.takes_any_length(cost.scheme, row.operation) or cost.scheme.kind in ("aead", "encryption")
        if is_chosen and (row.msg_bytes != DEFAULT_MSG_BYTES or cost.scheme.msg_bytes):
            sim += ["--msg-bytes", str(row.msg_bytes)]
    if model := record.timing_model:
        sim += ["--multiplier", str(model.multiply_cycles)] if model.multiply_cycles != 1 else []
        sim += [] if model.flash_wait_states is None else ["--flash-wait-states", str(model.flash_wait_states)]
        sim += ["--board-profile", "board.toml"] if model.fitted_to else []
    save = [] if entry.is_shipped else ["--save", entry.argument]
    return {
        "run": shlex.join(sim) + ("" if record.source == "simulated" else " && pqpico hw"),
        "profile": shlex.join(["pqpico", "profile", str(image), row.operation, *build, *save]),
        "ct": shlex.join(["pqpico", "ct", str(image), "--operation", row.operation, *build]),
    }


def _build_options(image: ImageRecord) -> list[str]:
    words = []
    for name, value in image.settings.model_dump(exclude_defaults=True, exclude={"message_bytes"}).items():
        option = "--" + name.removesuffix("_bytes").removesuffix("_mhz").replace("_", "-")
        words.append(option if value is True else f"{option}={','.join(value) if isinstance(value, tuple) else value}")
    return words
