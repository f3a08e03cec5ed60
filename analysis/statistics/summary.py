"""A run's figures, one row for each operation. Images, message sizes and cache states are never pooled."""

import math
import statistics
from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path

import pandas as pd

from pqpico import csv_reading, units
from pqpico.analysis.statistics import signing, stats
from pqpico.files import read_text
from pqpico.runs.folder import Run
from pqpico.runs.record import Misfit
from pqpico.runs.samples import DOES_NOT_FIT, OK, Sample

_SUMMARY_FILE = "summary.csv"
_MEASURED = (
    "cycles",
    "stall_cycles",
    "instructions",
    "xip_misses",
    "stack_bytes",
    "heap_bytes",
    "rom_instructions",
    "divisions",
)
_TEXT = ("scheme", "impl", "image", "operation", "cache", "failure", "need")


@dataclass(frozen=True)
class Figures:
    """Cycles, unless the name says otherwise. What is not known is None."""

    scheme: str
    impl: str
    image: str
    operation: str
    msg_bytes: int | None
    cache: str
    n: int
    failure: str = ""
    """The status of a call that failed. The operation then has no figures at all."""
    median: float | None = None
    mean: float | None = None
    sd: float | None = None
    least: float | None = None
    most: float | None = None
    first_try: float | None = None
    z_step: float | None = None
    r_step: float | None = None
    instructions: float | None = None
    xip_misses: float | None = None
    stack_bytes: float | None = None
    heap_bytes: float | None = None
    rom_instructions: float | None = None
    divisions: float | None = None
    low_percent: float | None = None
    """With high_percent: how far the model's open parameters could move the cycles."""
    high_percent: float | None = None
    p95: float | None = None
    """With p99: None where n is too small to support it."""
    p99: float | None = None
    mean_low: float | None = None
    """With mean_high: the 95% interval of the mean."""
    mean_high: float | None = None
    median_low: float | None = None
    """With median_high: the 95% interval of the median."""
    median_high: float | None = None
    stall_cycles: float | None = None
    need: str = ""
    """The memory that an operation would need, if it does not fit."""

    @property
    def stalled_percent(self) -> float | None:
        return None if self.stall_cycles is None or not self.median else 100 * self.stall_cycles / self.median

    @property
    def cv_percent(self) -> float | None:
        return None if self.sd is None or not self.mean else 100 * self.sd / self.mean

    def estimate(self) -> stats.Estimate:
        """Of the mean. There must be a timed call."""
        return stats.Estimate(self.mean or 0, (self.sd or 0) / math.sqrt(self.n), self.n - 1)

    @property
    def leans_on(self) -> str:
        """What the operation uses that only the RP2040 has. A projection keeps it, and the other chip cannot."""
        parts = []
        if self.rom_instructions and self.instructions:
            share = 100 * self.rom_instructions / self.instructions
            parts.append(f"boot ROM ({f'{share:.1f}' if share >= 0.1 else '<0.1'}% of instructions)")
        if self.divisions:
            parts.append(f"divider ({self.divisions:,.0f} divisions)")
        return ", ".join(parts)


def summarise(run: Run) -> list[Figures]:
    return [figures for figures, _ in summarise_with_samples(run)]


def summarise_with_samples(run: Run) -> list[tuple[Figures, list[Sample]]]:
    """A run of published summary figures has them in a file of their own, and no samples."""
    samples = run.samples()
    if run.record.source == "imported" and not samples and (path := run.path / _SUMMARY_FILE).exists():
        return [(figures, []) for figures in _read_summary(path)]
    return [(_figures(group, run.record.does_not_fit), group) for group in grouped(samples).values()]


def _read_summary(path: Path) -> list[Figures]:
    found: dict[tuple[object, ...], Figures] = {}
    for row in csv_reading.rows(path, read_text(path), ("scheme", "impl", "operation", "n")):
        figures = _parse(row)
        key = (figures.scheme, figures.impl, figures.image, figures.operation, figures.msg_bytes, figures.cache)
        if found.setdefault(key, figures) is not figures:
            raise row.error(f"{figures.scheme} {figures.operation} is there twice")
        if figures.n is None or (figures.n and not figures.failure and None in (figures.median, figures.mean)):
            raise row.error("n, median or mean is empty")
    return list(found.values())


def grouped(samples: Sequence[Sample]) -> dict[tuple[object, ...], list[Sample]]:
    groups: dict[tuple[object, ...], list[Sample]] = defaultdict(list)
    for sample in samples:
        groups[sample.group].append(sample)
    return groups


def pair(first: Sequence[Sample], second: Sequence[Sample]) -> list[tuple[Sample, Sample]]:
    """The timed calls on the same inputs. Where inputs repeat, each call still has one partner, in order."""
    waiting: dict[str, deque[Sample]] = defaultdict(deque)
    for sample in second:
        if sample.input_sha256 and sample.cycles:
            waiting[sample.input_sha256].append(sample)
    return [
        (item, waiting[item.input_sha256].popleft()) for item in first if item.cycles and waiting[item.input_sha256]
    ]


def mean_cycles(pairs: Sequence[tuple[Sample, Sample]]) -> tuple[float, float]:
    first, second = (statistics.fmean(item.cycles or 0 for item in side) for side in zip(*pairs, strict=True))
    return first, second


def _figures(samples: list[Sample], misfits: Sequence[Misfit]) -> Figures:
    first = samples[0]
    key = first.group
    timed = [sample for sample in samples if sample.cycles is not None]
    if failure := next((sample.status for sample in samples if sample.status != OK), None):
        needs = (
            f"at least {units.show_bytes(item.needed_bytes)} of {item.memory.replace('sram', 'SRAM')}"
            for item in misfits
            if failure == DOES_NOT_FIT and (item.scheme, item.impl, item.image, item.operation) == key[:4]
        )
        return Figures(*key, n=len(timed), failure=failure, need=next(needs, ""))

    frame = pd.DataFrame({name: [getattr(sample, name) for sample in samples] for name in _MEASURED}, dtype="float64")
    medians, most = (_known(frame.agg(name)) for name in ("median", "max"))
    of_cycles = _known(frame["cycles"].agg(["mean", "std", "min"]))
    cycles = frame["cycles"].dropna().tolist()
    mean_low, mean_high = (cycles and stats.Estimate.of(cycles).interval()) or (None, None)
    median_low, median_high = stats.median_interval(cycles) or (None, None)
    ranged = next((sample for sample in timed if sample.cycles_low is not None), None)

    def percent(extreme: int | None) -> float | None:
        return None if ranged is None or not ranged.cycles or extreme is None else 100 * (extreme / ranged.cycles - 1)

    costs = signing.costs(timed) if timed and signing.loops(first.scheme, first.operation) else signing.Costs()
    return Figures(
        *key,
        n=len(timed),
        median=medians["cycles"],
        mean=of_cycles["mean"],
        sd=of_cycles["std"],
        least=of_cycles["min"],
        most=most["cycles"],
        first_try=costs.first_try,
        z_step=costs.z_step,
        r_step=costs.r_step,
        instructions=medians["instructions"],
        xip_misses=medians["xip_misses"],
        stack_bytes=most["stack_bytes"],
        heap_bytes=most["heap_bytes"],
        rom_instructions=medians["rom_instructions"],
        divisions=medians["divisions"],
        low_percent=percent(ranged.cycles_low if ranged else None),
        high_percent=percent(ranged.cycles_high if ranged else None),
        p95=stats.percentile(cycles, 95),
        p99=stats.percentile(cycles, 99),
        mean_low=mean_low,
        mean_high=mean_high,
        median_low=median_low,
        median_high=median_high,
        stall_cycles=medians["stall_cycles"],
    )


def _known(values: "pd.Series[float]") -> dict[object, float | None]:
    return {name: None if pd.isna(value) else float(value) for name, value in values.items()}


def _parse(row: csv_reading.Row) -> Figures:
    def cell(name: str) -> object:
        return (
            row.cells.get(name, "")
            if name in _TEXT
            else row.integer(name)
            if name in ("n", "msg_bytes")
            else row.number(name)
        )

    return Figures(**{field.name: cell(field.name) for field in fields(Figures)})  # type: ignore[arg-type]
