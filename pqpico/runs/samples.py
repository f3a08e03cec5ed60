"""samples.csv, which has a line for each timed call. Nothing else parses that file."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

from pqpico import csv_reading, limits
from pqpico.files import read_text
from pqpico.runs.key import RowKey

if TYPE_CHECKING:
    import pandas as pd

OK = "0"
DOES_NOT_FIT = "does_not_fit"


@dataclass(frozen=True)
class Sample:
    """One call. A figure is None if the source cannot measure it, or if the call failed before it was known."""

    scheme: str
    impl: str
    image: str
    operation: str
    msg_bytes: int | None
    cache: str
    run: int
    input_sha256: str
    status: str
    cycles: int | None = None
    time_us: float | None = None
    instructions: int | None = None
    multiplies: int | None = None
    xip_accesses: int | None = None
    xip_misses: int | None = None
    stack_bytes: int | None = None
    heap_bytes: int | None = None
    rom_instructions: int | None = None
    divisions: int | None = None
    cycles_low: int | None = None
    cycles_high: int | None = None
    rejections: str = ""
    stall_cycles: int | None = None

    @property
    def group(self) -> RowKey:
        """The row of figures that this call counts towards."""
        return RowKey(self.scheme, self.impl, self.image, self.operation, self.msg_bytes, self.cache)

    @property
    def is_stack_alone(self) -> bool:
        """Whether this is an imported stack figure, which has no time."""
        return self.run == 0 and self.cycles is None and self.stack_bytes is not None

    def __str__(self) -> str:
        message = "" if self.msg_bytes is None else f" ({self.msg_bytes:,} bytes)"
        return f"run {self.run} of {self.scheme}:{self.impl} {self.operation}{message}"


COLUMNS = [field.name for field in fields(Sample)]
HEADER = ",".join(COLUMNS) + "\n"

_REQUIRED = ("scheme", "impl", "operation", "run", "status", "cycles")
_ADDED_LATER = ("rom_instructions", "divisions", "stall_cycles")
"""The earliest files of format 1 lack these columns."""


_DTYPES: dict[object, str] = {str: "string", int: "int64", int | None: "Int64", float | None: "float64"}


def grouped(samples: Iterable[Sample]) -> dict[RowKey, list[Sample]]:
    groups: dict[RowKey, list[Sample]] = {}
    for sample in samples:
        groups.setdefault(sample.group, []).append(sample)
    return groups


def to_frame(samples: Sequence[Sample], columns: Sequence[str] = COLUMNS) -> "pd.DataFrame":
    """Counts stay exact integers, with <NA> where they are not known."""
    import pandas as pd  # here, since a campaign's workers read samples and should not wait for pandas

    dtypes = {field.name: _DTYPES[field.type] for field in fields(Sample)}
    return pd.DataFrame(
        {name: pd.Series([getattr(sample, name) for sample in samples], dtype=dtypes[name]) for name in columns}
    )


def to_csv(samples: Iterable[Sample]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(astuple, samples))
    return text.getvalue()


def read(path: Path, unfinished: bool = False) -> list[Sample]:
    """In an `unfinished` file, a last line with no end was being written when the run was stopped."""
    text = read_text(path)
    expected = [name for name in COLUMNS if name not in _ADDED_LATER]
    found: list[Sample] = []
    lines: dict[tuple[RowKey, int, bool], int] = {}
    for row in csv_reading.rows(path, text[: text.rfind("\n") + 1] if unfinished else text, _REQUIRED, expected):
        found.append(sample := _parse(row))
        # An imported stack figure is run 0, and so is the first timed call of a log that counts from 0.
        call = (sample.group, sample.run, sample.is_stack_alone)
        if (first := lines.setdefault(call, row.line)) != row.line:
            raise row.error(f"{sample} is there twice, here and at line {first}")
    return found


def _parse(row: csv_reading.Row) -> Sample:
    values = row.values_for(Sample, without=["time_us"])
    if values["status"] in ("0.0", "0,0"):  # as pandas or a spreadsheet saves a column of numbers
        values["status"] = OK
    for name in _REQUIRED:
        if values[name] in ("", None) and name != "cycles":
            raise row.error(f"{name} is empty")
    for name, value in values.items():
        if isinstance(value, int) and (problem := limits.SAMPLE_FIGURE.problem(value)):
            raise row.error(f"{name} {problem}")
    if values["cache"] not in ("warm", "cold", ""):
        raise row.error(f"cache is {values['cache']!r}, and must be warm, cold or empty")
    if not re.fullmatch(r"none|[zrh]*", values["rejections"]):
        raise row.error(f"rejections is {values['rejections']!r}, and must be none, or z, r or h for each failed try")
    # Our own writer never groups thousands, so a lone separator here is a decimal one.
    time_us = row.cells.get("time_us", "").replace(",", ".")
    try:
        time = float("".join(time_us.split())) if time_us else None
    except ValueError:
        time = math.nan
    if time is not None and not 0 <= time < math.inf:
        raise row.error(f"time_us is {time_us!r}, which is not a number of microseconds")
    sample = Sample(**values, time_us=time)
    if sample.status == OK and sample.cycles is None and not sample.is_stack_alone:
        raise row.error("cycles is empty, though the call did not fail")
    return sample
