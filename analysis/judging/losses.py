"""What one run has and the other lacks. `compare` and `reconcile` would otherwise judge only what is left."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from pqpico.analysis.reading.runs import label
from pqpico.analysis.statistics.figures import Figures
from pqpico.analysis.statistics.pairing import pair
from pqpico.runs.folder import Run
from pqpico.runs.record import RunRecord
from pqpico.runs.samples import DOES_NOT_FIT, Sample, grouped

_COLUMNS = {"cycles": "median", "stack": "stack_bytes", "heap": "heap_bytes"}


class Calls(NamedTuple):
    """The calls of one operation, at one message size and cache state."""

    figures: Figures
    samples: list[Sample]


class Loss(NamedTuple):
    clause: str
    """The rest of a sentence that begins with the operation's name."""
    fails: bool


class Lost(NamedTuple):
    scheme: str
    impl: str
    operation: str
    reason: str


def between(old: Calls, new: Calls, records: tuple[RunRecord, RunRecord], metrics: Collection[str]) -> Iterator[Loss]:
    """Yields each column or call that cannot be compared, for an operation that succeeded in both runs."""
    is_imported = records[0].source == "imported"
    for metric, column in _COLUMNS.items():
        had, has = (getattr(side.figures, column) is not None for side in (old, new))
        if metric in metrics and had and not has:
            yield Loss(f"has lost its {metric} figures", fails=True)
        elif metric in metrics and has and not had:
            # Someone else's log has whatever they chose to print.
            yield Loss(f"has no {metric} figures in the baseline", fails=not is_imported)
    if any(sample.cycles == 0 for sample in new.samples) != any(sample.cycles == 0 for sample in old.samples):
        yield Loss("has calls of 0 cycles in one run alone", fails=True)
    elif old.figures.n and new.figures.n:
        yield from _calls_lost(old, new, records)


def _calls_lost(old: Calls, new: Calls, records: tuple[RunRecord, RunRecord]) -> Iterator[Loss]:
    first, second = records
    paired, had, has = len(pair(old.samples, new.samples)), old.figures.n, new.figures.n
    is_same_plan = first.campaign is not None and (first.campaign, first.seed) == (second.campaign, second.seed)
    # With no oracle, the implementation makes its own keys, so its inputs may change with its code.
    has_oracle = (scheme := second.schemes.get(new.figures.scheme)) is not None and bool(scheme.oracle)
    if paired < min(had, has) and (paired or (is_same_plan and has_oracle)):
        yield Loss(f"has calls that do not pair: {paired} of {has} have the inputs of one in the baseline", fails=True)
    elif has < had:
        yield Loss(f"has {has} timed call{'s' if has > 1 else ''}, and the baseline has {had}", fails=is_same_plan)
    elif has > had and is_same_plan:
        yield Loss(f"has {has} timed calls, and the baseline of the same campaign has {had}", fails=True)


def of_replay(simulated: Run, measured: Run) -> Iterator[Lost]:
    """Where both runs have the same image on the same campaign, each call should be in both."""
    ours, theirs = simulated.record, measured.record
    if (ours.campaign, ours.seed) != (theirs.campaign, theirs.seed):
        return
    shared = {image.name for image in ours.images} & {image.name for image in theirs.images}
    sides = grouped(simulated.samples()), grouped(measured.samples())
    for key in dict.fromkeys([*sides[0], *sides[1]]):
        one, other = (side.get(key, []) for side in sides)
        sample = (one or other)[0]
        if sample.image not in shared or (one and other and one[0].status == other[0].status == DOES_NOT_FIT):
            continue
        if not one or not other:
            state = "does not fit" if sample.status == DOES_NOT_FIT else "was run"
            reason = f"it {state} in {label(simulated if one else measured)} alone"
        elif (paired := len(pair(one, other))) < (most := max(len(one), len(other))):
            reason = f"only {paired} of its {most} calls were timed in both runs"
        else:
            continue
        yield Lost(sample.scheme, sample.impl, sample.operation, reason)
