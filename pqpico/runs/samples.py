"""samples.csv: a row for each timed call."""

import csv
import io
from collections.abc import Iterable
from dataclasses import astuple, dataclass, fields
from pathlib import Path

from pqpico import tables
from pqpico.files import read_text

OK = "0"
DOES_NOT_FIT = "does_not_fit"


@dataclass(frozen=True)
class Sample:
    """What the source cannot measure, or a failed call did not, is None."""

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


COLUMNS = [field.name for field in fields(Sample)]
HEADER = ",".join(COLUMNS) + "\n"

_TEXT = {"scheme", "impl", "image", "operation", "cache", "input_sha256", "status", "rejections"}
_REQUIRED = ("scheme", "impl", "operation", "run", "status", "cycles")


def to_csv(samples: Iterable[Sample]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(astuple, samples))
    return text.getvalue()


def read(path: Path, unfinished: bool = False) -> list[Sample]:
    """In an `unfinished` file, a last line with no end was being written when the run was stopped."""
    text = read_text(path)
    return [_parse(row) for row in tables.rows(path, text[: text.rfind("\n") + 1] if unfinished else text, _REQUIRED)]


def _parse(row: tables.Row) -> Sample:
    values: dict[str, object] = {
        name: row.cells.get(name, "") if name in _TEXT else row.integer(name) for name in COLUMNS if name != "time_us"
    }
    for name in _REQUIRED:
        if values[name] in ("", None) and name != "cycles":
            raise row.error(f"{name} is empty")
    if any(isinstance(value, int) and value < 0 for value in values.values()):
        raise row.error("a figure is negative")
    # Our own writer never groups thousands, so a lone separator here is a decimal one.
    time_us = row.cells.get("time_us", "").replace(",", ".")
    try:
        return Sample(**values, time_us=float(time_us) if time_us else None)  # type: ignore[arg-type]
    except ValueError:
        raise row.error(f"time_us is {time_us!r}, which is not a number") from None
