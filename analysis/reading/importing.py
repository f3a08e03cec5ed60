"""Turns someone else's logs into an `imported` run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqpico import catalog, limits
from pqpico.analysis.reading import logs
from pqpico.analysis.reading.logs import Reading
from pqpico.catalog import Implementation
from pqpico.catalog.selection import squash
from pqpico.errors import InputError, suggestion
from pqpico.files import file_digest
from pqpico.runs.folder import Run, check_free, now
from pqpico.runs.key import RowKey
from pqpico.runs.record import RunRecord
from pqpico.runs.samples import OK, Sample

_IMAGE = "imported"

_EQUAL_WHEN_SATURATED = 3
"""If this many operations report the same stack, each has used up the whole region that was painted to measure it."""


def import_logs(paths: Sequence[Path], clock_mhz: float, out: Path | None, credit: str | None = None) -> Run:
    """Nothing is written unless every file can be read."""
    check_free(out)
    references = [item for item in catalog.load() if item.manifest.reference]
    warnings: list[str] = []
    groups: dict[RowKey, list[Reading]] = defaultdict(list)
    operations = {name for item in references for name in item.scheme.all_operations}
    for path in paths:
        readings = logs.read(path, warnings, operations)
        _check_limits(readings, clock_mhz)
        _warn_of_failures(readings, warnings)
        for reading in _without_saturated(readings, warnings):
            try:
                groups[_identify(reading, references)].append(reading)
            except InputError:
                if not reading.failure:  # a mark may have been written over its names
                    raise
    failed_rows = Counter(
        f"{key.scheme}:{key.impl}" for key, group in groups.items() for reading in group if reading.failure
    )

    order = [_key(item, operation) for item in references for operation in item.scheme.operations]
    samples = [
        sample
        for key in order
        if key in groups
        for sample in _samples(key, _succeeded(groups[key]), clock_mhz, warnings)
    ]
    if not samples:
        raise InputError("\n".join([*warnings, "That leaves nothing to import."]))
    record = RunRecord(
        source="imported",
        complete=True,
        created=now(),
        clock_mhz=int(clock_mhz) if clock_mhz.is_integer() else clock_mhz,
        sources={path.name: file_digest(path) for path in paths},
        credit=credit or "the author of " + ", ".join(path.name for path in paths),
        imported_rows=len(samples),
        failed_rows=failed_rows,
        warnings=warnings,
    )
    return Run.create(out, record, fill=lambda run: run.replace_samples(samples))


def _key(item: Implementation, operation: str) -> RowKey:
    return RowKey(item.scheme.name, item.name, _IMAGE, operation)


def _identify(reading: Reading, references: Sequence[Implementation]) -> RowKey:
    """Finds the scheme and the operation. A name may lack its level, as ML-KEM does, or have it, as RSA-2048 does."""
    by_name = {squash(item.scheme.name): item for item in references}
    name = squash(reading.algorithm)
    item = by_name.get(name + reading.level) or by_name.get(f"{name}p{reading.level}")
    if item is None and name.endswith(reading.level):
        item = by_name.get(name)
    if item is None:
        typed = "-".join(filter(None, (reading.algorithm, reading.level)))
        hint = suggestion(typed, (item.scheme.name for item in references))
        raise InputError(f"{reading.where}: there is no scheme {typed!r}. {hint}")
    try:
        return _key(item, item.scheme.operation(reading.operation.replace(" ", "_")).name)
    except InputError as error:
        raise InputError(f"{reading.where}: {error}") from None


def _check_limits(readings: Sequence[Reading], clock_mhz: float) -> None:
    """Refuses a figure that samples.csv could not hold."""
    for reading in (item for item in readings if not item.failure):
        cycles = reading.time_us and reading.time_us * clock_mhz
        for what, figure in (("time in cycles", cycles), ("run number", reading.run), ("stack", reading.stack_bytes)):
            limits.SAMPLE_FIGURE.check(f"{reading.where}: the {what}", figure)


def _warn_of_failures(readings: Sequence[Reading], warnings: list[str]) -> None:
    if failed := [reading for reading in readings if reading.failure]:
        where = logs.lines_named(failed[0].path, [reading.line for reading in failed])
        rows = f"{len(failed):,} rows are" if len(failed) > 1 else "1 row is"
        warnings.append(f"{where}: {rows} marked as failed ({failed[0].failure}), and left out.")


def _succeeded(readings: list[Reading]) -> list[Reading]:
    """Drops failed calls, and their copies in other files: a CSV made from a log may have lost the mark."""
    failed = {(item.run, item.time_us) for item in readings if item.failure and item.run is not None}
    return [item for item in readings if not item.failure and (item.run, item.time_us) not in failed]


def _without_saturated(readings: list[Reading], warnings: list[str]) -> list[Reading]:
    by_figure = defaultdict(set)
    for reading in readings:
        by_figure[reading.stack_bytes].add(reading.names)
    saturated = [
        reading
        for reading in readings
        if reading.stack_bytes
        and (reading.stack_is_full or len(by_figure[reading.stack_bytes]) >= _EQUAL_WHEN_SATURATED)
    ]
    if saturated:
        warnings.append(
            f"{saturated[0].path}, lines {', '.join(str(reading.line) for reading in saturated)}: "
            "the stack log is saturated. "
            "These figures are the size of the painted region and not of the stack, and were left out."
        )
    left_out = set(saturated)
    return [reading for reading in readings if reading not in left_out]


def _samples(key: RowKey, readings: list[Reading], clock_mhz: float, warnings: list[str]) -> Iterator[Sample]:
    scheme, operation = key.scheme, key.operation
    conditions: dict[str, tuple[str, Reading]] = {}
    for reading in readings:
        for name, value in reading.conditions:
            usual, first = conditions.setdefault(name, (value, reading))
            if value != usual:
                raise InputError(
                    f"{reading.where}: {name} is {value!r} for {scheme} {operation} here, and {usual!r} at "
                    f"{first.where}. Such calls have no common median, so import each kind as a run of its own."
                )

    # A stack figure comes from a call of its own, which was not timed. It is run 0.
    if stacks := sorted({reading.stack_bytes for reading in readings if reading.stack_bytes is not None}):
        if len(stacks) > 1:
            warnings.append(f"{scheme} {operation} has the stack figures {stacks}. The largest was kept.")
        yield Sample(*key, 0, "", OK, stack_bytes=stacks[-1])

    # A log and the CSV made from it hold the same calls, which count once.
    timed: dict[int, Reading] = {}
    for reading in readings:
        if reading.time_us is not None:
            run = len(timed) + 1 if reading.run is None else reading.run
            if (first := timed.setdefault(run, reading)).time_us != reading.time_us:
                raise InputError(
                    f"{reading.where}: run {run} of {scheme} {operation} took {reading.time_us:.0f} us here, and "
                    f"{first.time_us:.0f} us at {first.where}. Import each measuring session as a run of its own."
                )
    for run, reading in sorted(timed.items()):
        if not (cycles := round((reading.time_us or 0) * clock_mhz)):
            raise InputError(f"{reading.where}: {reading.time_us:g} us is less than a cycle. Check the time's unit.")
        yield Sample(*key, run, "", OK, cycles=cycles, time_us=reading.time_us)
