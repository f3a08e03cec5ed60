"""Simulated against measured."""

import statistics
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pqpico import silicon
from pqpico.analysis.judging import losses
from pqpico.analysis.reading.runs import build_labels, label, unusual_build
from pqpico.analysis.statistics import signing
from pqpico.analysis.statistics.summary import Figures, mean_cycles, pair, summarise
from pqpico.errors import InputError
from pqpico.probes import Verdict, judge
from pqpico.runs.folder import Run
from pqpico.runs.samples import DOES_NOT_FIT, Sample
from pqpico.table import number

_MOST_COMPARABLE_CV = 0.10
_USUAL_CLOCKS_MHZ = (48, 100, 120, 125, 133, 150, 200)
_STEPS = {"z_step": "z rejection", "r_step": "r rejection"}


@dataclass(frozen=True)
class Step:
    name: str
    simulated_cycles: int
    measured_cycles: int
    error_percent: float


@dataclass(frozen=True)
class Row:
    scheme: str
    impl: str
    operation: str
    simulated_cycles: int
    measured_cycles: int
    error_percent: float
    basis: str
    """`paired calls` (their mean), `median`, or `first try`."""
    cache: str
    stalled_percent: float | None
    """The share of the simulated cycles spent waiting for flash, which another link order would change."""
    low_percent: float | None
    high_percent: float | None
    simulated_stack_bytes: int | None
    measured_stack_bytes: int | None
    pairs: int | None = None
    worst_pair_percent: float | None = None
    cache_error_cycles: int | None = None
    """The part of simulated less measured that a different number of misses explains."""
    core_error_cycles: int | None = None
    steps: list[Step] = field(default_factory=list)
    conditions: str = ""
    """The build and the message, which tell two rows of one operation apart."""

    @property
    def worst_call_percent(self) -> float:
        """Paired errors may cancel in their mean."""
        return max(abs(self.error_percent), abs(self.worst_pair_percent or 0))

    @property
    def worst_percent(self) -> float:
        return max([self.worst_call_percent, *(abs(step.error_percent) for step in self.steps)])


@dataclass(frozen=True)
class Skipped:
    scheme: str
    impl: str
    operation: str
    reason: str


@dataclass(frozen=True)
class Failed:
    """Cycles that agree mean little if the answers were wrong."""

    scheme: str
    impl: str
    run: str


@dataclass(frozen=True)
class Reconciliation:
    rows: list[Row]
    skipped: list[Skipped]
    failed: list[Failed]
    measured_source: str
    notes: list[str]
    suspected_clock_mhz: int | None
    probes: list[Verdict]
    """The measured run's timing probes, judged by the simulated run's model, and its silicon suite."""
    lost: list[Skipped] = field(default_factory=list)
    """Operations of an image in both runs, whose calls are not all in both."""
    incomplete: list[str] = field(default_factory=list)


def error_percent(simulated: float, measured: float) -> float:
    return round(100 * (simulated / measured - 1), 3)


def cycle_cells(item: Row | Step) -> tuple[str, str, str]:
    return number(item.simulated_cycles), number(item.measured_cycles), number(item.error_percent, "+.2f", "%")


def reconcile(
    simulated: Run, measured: Run, figures: tuple[list[Figures], list[Figures]] | None = None
) -> Reconciliation:
    """`figures` are the two runs' summaries, for a caller that has them already."""
    model = simulated.record.timing_model
    if simulated.record.source != "simulated" or model is None:
        raise InputError(f"{simulated.path} is {simulated.record.source}, not simulated. Name the simulated run first.")
    for run in (simulated, measured):
        if run.record.is_projection:
            raise InputError(f"{run.path} is a projection to another chip, so it cannot be reconciled against a Pico.")

    our_figures, their_figures = figures or (summarise(simulated), summarise(measured))
    our_samples, their_samples, builds = simulated.samples(), measured.samples(), build_labels(simulated)
    results: list[Row | Skipped] = []
    for ours in our_figures:
        namesakes = [other for other in their_figures if _name(other) == _name(ours)]
        # Of a sweep that was replayed, each build goes with its own.
        namesakes = [other for other in namesakes if other.image == ours.image or other.image not in builds]
        alike = [other for other in namesakes if _has_same_conditions(ours, other)]
        for other in alike:
            pairs = pair(_calls(ours, our_samples), _calls(ours, their_samples)) if ours.image == other.image else []
            results.append(compare_figures(ours, other, model.miss_cycles, pairs, builds.get(ours.image, "")))
        if namesakes and not alike:
            reason = f"it was simulated with {_conditions(ours)}, and measured with {_conditions(namesakes[0])}"
            results.append(Skipped(*_name(ours), reason))
    shared = {(result.scheme, result.impl) for result in results}
    rows = [result for result in results if isinstance(result, Row)]
    clock = _suspected_clock(rows, measured.record.clock_mhz) if measured.record.source == "imported" else None
    board = measured.record.board
    verdicts = judge(board.probes, model) + silicon.judge(board.silicon) if board else []
    return Reconciliation(
        rows=rows,
        skipped=[item for item in results if isinstance(item, Skipped)],
        failed=_failed(simulated, our_figures, shared) + _failed(measured, their_figures, shared),
        measured_source=measured.record.source,
        notes=[*_notes(simulated, measured, rows, clock), *_board_notes(simulated, measured, verdicts)],
        suspected_clock_mhz=clock,
        probes=verdicts,
        lost=[Skipped(*item) for item in losses.of_replay(simulated, measured)],
        incomplete=[label(run) for run in (simulated, measured) if not run.record.complete],
    )


def _name(figures: Figures) -> tuple[str, str, str]:
    return figures.scheme, figures.impl, figures.operation


def _has_same_conditions(ours: Figures, theirs: Figures) -> bool:
    """A log that gives no message size or cache state is taken to match."""
    return theirs.msg_bytes in (None, ours.msg_bytes) and theirs.cache in ("", ours.cache)


def _conditions(figures: Figures) -> str:
    message = [f"a {figures.msg_bytes:,}-byte message"] if figures.msg_bytes is not None else []
    return " and ".join(message + [f"a {figures.cache} cache"] * bool(figures.cache))


def _failed(run: Run, figures: Sequence[Figures], shared: set[tuple[str, str]]) -> list[Failed]:
    images = {(image.scheme, image.impl) for image in run.record.failed_images}
    calls = {(row.scheme, row.impl) for row in figures if row.failure not in ("", DOES_NOT_FIT)}
    return [Failed(*names, label(run)) for names in sorted((images | calls) & shared)]


def _calls(figures: Figures, samples: Sequence[Sample]) -> list[Sample]:
    key = (figures.image, figures.operation, figures.msg_bytes, figures.cache)
    return [item for item in samples if (item.image, item.operation, item.msg_bytes, item.cache) == key]


def compare_figures(
    ours: Figures, theirs: Figures, miss_cycles: int, pairs: Sequence[tuple[Sample, Sample]] = (), build: str = ""
) -> Row | Skipped:
    message = "" if ours.msg_bytes is None else f"{ours.msg_bytes:,} bytes"
    stall_cycles = ours.stall_cycles
    if stall_cycles is None and ours.xip_misses is not None:  # in a run without that column, all misses cost the same
        stall_cycles = ours.xip_misses * miss_cycles

    def row(basis: str, simulated: float, measured: float) -> Row:
        return Row(
            ours.scheme,
            ours.impl,
            ours.operation,
            round(simulated),
            round(measured),
            error_percent(simulated, measured),
            basis,
            ours.cache,
            None if stall_cycles is None or not ours.median else round(100 * stall_cycles / ours.median, 2),
            ours.low_percent and round(ours.low_percent, 3),
            ours.high_percent and round(ours.high_percent, 3),
            None if ours.stack_bytes is None else int(ours.stack_bytes),
            None if theirs.stack_bytes is None else int(theirs.stack_bytes),
            conditions=", ".join(filter(None, (build, message))),
        )

    def skipped(reason: str) -> Skipped:
        return Skipped(ours.scheme, ours.impl, ours.operation, reason)

    if not ours.median or not theirs.median:
        failure = ours.failure or theirs.failure
        if failure == DOES_NOT_FIT:
            return skipped("it does not fit the chip")
        return skipped(f"a call failed ({failure})" if failure else "one side has no times")
    if pairs:
        return _with_split(row("paired calls", *mean_cycles(pairs)), pairs, miss_cycles)
    if signing.loops(ours.scheme, ours.operation):
        if not ours.first_try or not theirs.first_try:
            return skipped("there are too few signatures, or too few that differ, to tell what a first try costs")
        steps = [
            Step(name, round(simulated), round(measured), error_percent(simulated, measured))
            for attribute, name in _STEPS.items()
            if (simulated := getattr(ours, attribute)) and (measured := getattr(theirs, attribute))
        ]
        return replace(row("first try", ours.first_try, theirs.first_try), steps=steps)
    if any(side.sd and side.mean and side.sd > _MOST_COMPARABLE_CV * side.mean for side in (ours, theirs)):
        return skipped("its time depends on its random inputs, and the two runs had different ones")
    return row("median", ours.median, theirs.median)


def _with_split(row: Row, pairs: Sequence[tuple[Sample, Sample]], miss_cycles: int) -> Row:
    worst = max((error_percent(ours.cycles or 0, theirs.cycles or 1) for ours, theirs in pairs), key=abs)
    row = replace(row, pairs=len(pairs), worst_pair_percent=worst)
    extra = [
        ours.xip_misses - theirs.xip_misses
        for ours, theirs in pairs
        if ours.xip_misses is not None and theirs.xip_misses is not None
    ]
    if len(extra) < len(pairs):
        return row
    cache = round(statistics.fmean(extra) * miss_cycles)
    return replace(row, cache_error_cycles=cache, core_error_cycles=row.simulated_cycles - row.measured_cycles - cache)


def _suspected_clock(rows: Sequence[Row], stated_mhz: float) -> int | None:
    """A usual clock that would remove two thirds or more of a gap of over 2%."""

    def gap(mhz: float) -> float:
        return statistics.median(
            abs(error_percent(row.simulated_cycles, row.measured_cycles * mhz / stated_mhz)) for row in rows
        )

    if len(rows) < 3 or gap(stated_mhz) <= 2:
        return None
    best = min(_USUAL_CLOCKS_MHZ, key=gap)
    return best if gap(best) < gap(stated_mhz) / 3 else None


def _notes(simulated: Run, measured: Run, rows: Sequence[Row], clock: int | None) -> Iterator[str]:
    ours, theirs = simulated.record, measured.record
    if theirs.source in ("stand-in", "simulated"):
        yield f"{label(measured)} is a {theirs.source} run, not hardware, so this says nothing about silicon."
    if any(row.pairs is None for row in rows):
        same_images = {image.sha256 for image in ours.images} & {image.sha256 for image in theirs.images}
        yield (
            "The inputs differ, so distributions are compared, not calls."
            if same_images
            else "The binaries differ, so distributions are compared, not calls. Another link order alone changes the "
            "flash cache's misses, most for the operations that stall on flash most."
        )
    if clock is not None:
        yield (
            f"The stated clock is suspect: one ratio, {theirs.clock_mhz:g}/{clock}, explains most of the gap. "
            f"The measured chip probably ran at {clock} MHz; import its log again with --clock {clock}."
        )
    if theirs.source == "imported":
        if "mbedtls" in theirs.tools and ours.tools.get("mbedtls", theirs.tools["mbedtls"]) != theirs.tools["mbedtls"]:
            yield f"Mbed TLS differs too: ours is {ours.tools['mbedtls']}, and theirs {theirs.tools['mbedtls']}."
        changed = list(dict.fromkeys(filter(None, (unusual_build(image.settings) for image in ours.images))))
        changed += ["a cold cache"] * bool(ours.campaign and ours.campaign.cache == "cold")
        if changed:
            yield f"The simulated run used {' and '.join(changed)}. The measured one may not have."
    yield from (f"{label(run)} is incomplete." for run in (simulated, measured) if not run.record.complete)


def _board_notes(simulated: Run, measured: Run, verdicts: Sequence[Verdict]) -> Iterator[str]:
    if (board := measured.record.board) is None:
        return
    rom = simulated.record.tools.get("boot-rom")
    if board.boot_rom != rom and any(sample.rom_instructions for sample in simulated.samples()):
        yield f"Timed code ran in the boot ROM, and the board's ({board.boot_rom}) is not the simulator's ({rom})."
    outcomes = Counter(verdict.outcome for verdict in verdicts)
    note = (
        f"Of {len(verdicts)} timing probes, "
        f"{outcomes['holds']} hold and {outcomes['contradicted']} contradict their rule."
    )
    if outcomes["open"]:
        note += f" {outcomes['open']} need other values of the open parameters: run `pqpico calibrate`."
    if outcomes["unknown"]:
        note += f" {outcomes['unknown']} cannot be judged, because the cache counters gave nothing."
    yield note
