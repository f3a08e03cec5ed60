"""A run's figures, one row for each operation. Images, message sizes and cache states are never pooled."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

import pandas as pd

from pqpico import tables
from pqpico.analysis import signing
from pqpico.files import read_text
from pqpico.runs.folder import Run
from pqpico.runs.samples import OK, Sample

_SUMMARY_FILE = "summary.csv"
_TEXT = ("scheme", "impl", "image", "operation", "cache", "failure")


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
    """A run of published summary figures has them in a file of their own, and no samples."""
    if (path := run.path / _SUMMARY_FILE).exists():
        return [_parse(row) for row in tables.rows(path, read_text(path), ("scheme", "impl", "operation", "n"))]
    return [_figures(samples) for samples in grouped(run.samples()).values()]


def grouped(samples: Sequence[Sample]) -> dict[tuple[object, ...], list[Sample]]:
    groups: dict[tuple[object, ...], list[Sample]] = defaultdict(list)
    for sample in samples:
        groups[sample.scheme, sample.impl, sample.image, sample.operation, sample.msg_bytes, sample.cache].append(
            sample
        )
    return groups


def _figures(samples: list[Sample]) -> Figures:
    first = samples[0]
    key = (first.scheme, first.impl, first.image, first.operation, first.msg_bytes, first.cache)
    timed = [sample for sample in samples if sample.cycles is not None]
    if failure := next((sample.status for sample in samples if sample.status != OK), None):
        return Figures(*key, n=len(timed), failure=failure)

    def statistic(column: str, name: str) -> float | None:
        value = pd.Series([getattr(sample, column) for sample in samples], dtype="float64").agg(name)
        return None if pd.isna(value) else float(value)

    ranged = next((sample for sample in timed if sample.cycles_low is not None), None)

    def percent(extreme: int | None) -> float | None:
        return None if ranged is None or not ranged.cycles or extreme is None else 100 * (extreme / ranged.cycles - 1)

    costs = signing.costs(timed) if timed and signing.loops(first.scheme, first.operation) else signing.Costs()
    return Figures(
        *key,
        n=len(timed),
        median=statistic("cycles", "median"),
        mean=statistic("cycles", "mean"),
        sd=statistic("cycles", "std"),
        least=statistic("cycles", "min"),
        most=statistic("cycles", "max"),
        first_try=costs.first_try,
        z_step=costs.z_step,
        r_step=costs.r_step,
        instructions=statistic("instructions", "median"),
        xip_misses=statistic("xip_misses", "median"),
        stack_bytes=statistic("stack_bytes", "max"),
        heap_bytes=statistic("heap_bytes", "max"),
        rom_instructions=statistic("rom_instructions", "median"),
        divisions=statistic("divisions", "median"),
        low_percent=percent(ranged.cycles_low if ranged else None),
        high_percent=percent(ranged.cycles_high if ranged else None),
    )


def _parse(row: tables.Row) -> Figures:
    def cell(name: str) -> object:
        return (
            row.cells.get(name, "")
            if name in _TEXT
            else row.integer(name)
            if name in ("n", "msg_bytes")
            else row.number(name)
        )

    return Figures(**{field.name: cell(field.name) for field in fields(Figures)})  # type: ignore[arg-type]
