"""Fits the open timing parameters to a board's probes. The cryptographic calls take no part, so they test the fit."""

import json
import statistics

from pqpico import probes
from pqpico.errors import CheckError, InputError
from pqpico.runs.folder import Run
from pqpico.simulator import timing
from pqpico.simulator.timing import TimingModel

_MISS_PROBES = ("cache_miss", "half_line", "uncached")


def fit(run: Run) -> TimingModel:
    if run.record.board is None:
        raise InputError(f"{run.path} has no timing probes. They are in the runs that `pqpico hw` makes.")
    readings, table = run.record.board.probes, probes.table()
    if not all(name in readings and readings[name].xip_misses for name in (*_MISS_PROBES, "replacement")):
        raise InputError(f"The target of {run.path} counted no cache misses, so there is nothing to fit.")

    base = TimingModel.default().but(miss_overhead_cycles=0)
    overheads = [
        (readings[name].cycles - table[name].cycles(misses, base)) / misses
        for name in _MISS_PROBES
        if (misses := readings[name].xip_misses)
    ]
    if (overhead := round(statistics.fmean(overheads))) < 0:
        raise CheckError(
            f"A miss took {base.miss_cycles + overhead} cycles, "
            f"less than the transfer's {base.miss_cycles}. The model cannot do that."
        )

    misses = readings["replacement"].xip_misses or 0
    for policy in timing.allowed("replacement"):
        model = base.but(miss_overhead_cycles=overhead, replacement=policy)
        if table["replacement"].allows_misses(misses, model):
            return model
    raise CheckError(f"The replacement probe missed {misses} times, which is neither random replacement nor LRU.")


def profile(run: Run, model: TimingModel) -> str:
    """The file that `sim --board` reads."""
    board = run.record.board
    origin = f"{run.record.source} run of {run.record.created}" + (f", board {board.serial}" if board else "")
    values = {"fitted_to": origin} | model.model_dump(include={"miss_overhead_cycles", "replacement"})
    return "# Made by `pqpico calibrate`, for `pqpico sim --board`.\n" + "".join(
        f"{name} = {json.dumps(value)}\n" for name, value in values.items()
    )
