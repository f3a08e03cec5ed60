"""Checks samples.csv against run.json, so that no row is lost, added or emptied unnoticed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pqpico.runs.key import RowKey
from pqpico.runs.record import RunRecord
from pqpico.runs.samples import DOES_NOT_FIT, OK, Sample

_ALWAYS_MEASURED = ("input_sha256", "cache", "cycles", "stack_bytes", "heap_bytes")
"""What every target gives for a call that succeeds."""

_ALL_OR_NONE = ("input_sha256", "stack_bytes", "heap_bytes", "instructions", "multiplies", "stall_cycles")
"""A source that gives one of these for a call gives it for the operation's other calls too."""


def discrepancies(samples: Sequence[Sample], record: RunRecord) -> Iterator[str]:
    """Yields a clause for each way in which these cannot be the samples of this run."""
    timed = [sample for sample in samples if sample.status == OK and not sample.is_stack_alone]
    if record.imported_rows not in (None, len(samples)):
        yield f"it has {len(samples):,} rows, and {record.imported_rows:,} were imported"
    # Only a run that pqpico measured says what it planned.
    if any(checks.cases for checks in record.checks.values()):
        yield from _unplanned(samples, record)
        for sample in timed:
            yield from (f"{sample} has no {name}" for name in _ALWAYS_MEASURED if _is_blank(sample, name))
        if record.complete:
            yield from _miscounts(timed, record)
            yield from _gaps(samples)
            yield from _unmatched_misfits(samples, record)
    given = {(sample.group, name) for sample in timed for name in _ALL_OR_NONE if not _is_blank(sample, name)}
    for sample in timed:
        for name in _ALL_OR_NONE:
            if _is_blank(sample, name) and (sample.group, name) in given:
                yield f"{sample} has no {name}, and other runs have"


def _is_blank(sample: Sample, name: str) -> bool:
    return getattr(sample, name) in (None, "")


def _unplanned(samples: Sequence[Sample], record: RunRecord) -> Iterator[str]:
    """Yields a clause for each row of a call that the run never planned."""
    known = {
        RowKey(image.scheme, image.impl, image.name, operation)
        for image in record.images
        if image.scheme in record.schemes
        for operation in record.schemes[image.scheme].operations
    }
    for sample in samples:
        if sample.status != DOES_NOT_FIT and sample.group.whole_operation not in known:
            yield f"run.json has no such image or operation as {sample} in {sample.image!r}"


def _miscounts(timed: Sequence[Sample], record: RunRecord) -> Iterator[str]:
    runs: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for sample in timed:
        runs[sample.image][sample.operation] += 1
    cut_short = {misfit.image for misfit in record.does_not_fit if misfit.basis not in ("stated", "heap")}
    for image in record.images:
        if (checks := record.checks.get(image.name)) is None:
            yield f"run.json does not say that {image.name} was run"
            continue
        planned, counts = checks.cases.get("timed", 0), list(runs[image.name].values())
        if sum(counts) < planned and not checks.failures and image.name not in cut_short:
            yield f"it has {sum(counts):,} of the {planned:,} timed calls of {image.name}"
        # A very slow operation is timed once, on a known answer, which is planned in another group.
        if sum(counts) > planned + counts.count(1):
            yield f"it has {sum(counts):,} timed calls of {image.name}, and {planned:,} were planned"


def _gaps(samples: Sequence[Sample]) -> Iterator[str]:
    """An operation's runs count from 1, across all its message sizes, so a missing number is a lost row."""
    runs: dict[RowKey, set[int]] = defaultdict(set)
    for sample in samples:
        runs[sample.group.whole_operation].add(sample.run)
    for key, numbers in runs.items():
        if missing := set(range(1, len(numbers) + 1)) - numbers:
            yield f"it lacks run {min(missing)} of {key.operation} in {key.image}"


def _unmatched_misfits(samples: Sequence[Sample], record: RunRecord) -> Iterator[str]:
    misfits = {item.key: item for item in record.does_not_fit}
    for sample in samples:
        if (sample.status == DOES_NOT_FIT) != (sample.group.whole_operation in misfits):
            yield f"it and run.json disagree on whether {sample.scheme}:{sample.impl} {sample.operation} fits"
    present, linked = {sample.group.whole_operation for sample in samples}, set(map(str, record.images))
    for key, misfit in misfits.items():
        # A sweep's build that could not be linked has no row.
        if key not in present and (misfit.image or str(misfit) not in linked):
            yield f"it lacks the row of {misfit} {misfit.operation}, which does not fit"
