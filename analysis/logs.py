"""Reads someone else's measurements: CSV files, and serial logs as a terminal saves them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pqpico import tables
from pqpico.errors import InputError
from pqpico.files import read_text

_REQUIRED = ("algorithm", "operation")
_TIME_COLUMNS = {"time_us": 1, "time_ms": 1e3, "time_s": 1e6}

_CONDITIONS = ("impl", "implementation", "msg_bytes", "cache", "status")
_DEFAULT_HEADER = (["algorithm", "operation", "security_level", "time_us", "run_number"], ",")
"""The paper's, for a capture that was started after the firmware had printed it."""

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07]*\x07|[@-Z\\-_c])|[\x00-\x08\x0b-\x1f\x7f\ufeff]")
_TIMESTAMP = re.compile(
    r"""^\s*(?:
        \[[^\]]*\d[^\]]*\]                                   # [12:00:01.250], [   3.1415]
      | (?:\d{4}-\d\d-\d\d[T ]|[A-Z][a-z]{2}\ +\d{1,2}\ )?\d{1,2}:\d\d:\d\d(?:[.,:]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?=\s|-?>)
      | \d+\.\d+(?=\s+[A-Za-z#])                             # seconds
    )\s*(?:->|>|:|\|)?\s*""",
    re.VERBOSE,
)
_STACK = re.compile(
    r"#\s*STACK\s+(\S+)\s+(\S+)\s+(\d+):\s*(\d+)\s*bytes(?:\s*\(avail=(\d+)(\s+OVERFLOW)?\))?[\s,;\"]*$",
    re.IGNORECASE,
)
_NAMES_A_MEASUREMENT = re.compile(
    r"(?i)(?<![a-z])(?:ml.?kem|ml.?dsa|rsa|ecdsa|ecdh|keygen|[ed][ne]c(?:aps|rypt)|sign|verify|key.agreement)"
    r"[\w-]*\"?\s*(?:[,;\t|]|$)"
)


@dataclass(frozen=True)
class Reading:
    path: Path
    line: int
    algorithm: str
    level: str
    operation: str
    time_us: float | None = None
    run: int | None = None
    stack_bytes: int | None = None
    stack_is_full: bool = False
    conditions: tuple[tuple[str, str], ...] = ()
    """Cells that tell one kind of call from another, where the file has such columns."""

    @property
    def names(self) -> tuple[str, str, str]:
        return self.algorithm, self.level, self.operation

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"


def read(path: Path, warnings: list[str]) -> list[Reading]:
    readings = list(_Reader(path, warnings).readings())
    if not readings:
        raise InputError(
            f"{path} has no measurements. They are rows under a header such as {','.join(_DEFAULT_HEADER[0])}, "
            "or lines such as '# STACK ML-KEM keygen 512: 6248 bytes'."
        )
    return readings


class _Reader:
    def __init__(self, path: Path, warnings: list[str]) -> None:
        self._path, self._warnings = path, warnings
        self._header: tuple[list[str], str] | None = None

    def readings(self) -> Iterator[Reading]:
        lines = read_text(self._path).split("\n")
        previous = None
        for number, raw in enumerate(lines, 1):
            line = _TIMESTAMP.sub("", _ESCAPES.sub("", raw)).strip(" \xa0")
            unended = number == len(lines)
            try:
                reading = self._read_line(number, line)
            except InputError:
                if any(rest.strip() for rest in lines[number:]):
                    raise
                reading, cut_off = None, True
            else:
                cut_off = unended and (
                    self._may_be_cut(reading, previous) if reading else self._starts_like(line, previous)
                )
            if cut_off:
                self._warnings.append(f"{self._path}, line {number}: the last line is cut off, and was left out.")
            elif reading:
                yield (previous := reading)

    def _read_line(self, number: int, line: str) -> Reading | None:
        if stack := _STACK.search(line):
            algorithm, operation, level, used, room, overflow = stack.groups()
            full = bool(overflow) or (room is not None and int(used) >= int(room))
            return Reading(self._path, number, algorithm, level, operation, stack_bytes=int(used), stack_is_full=full)
        if re.search(r"#\s*STACK\b", line):
            raise InputError(
                f"{self._path}, line {number}: this is not of the form '# STACK ML-KEM keygen 512: 6248 bytes'."
            )
        if line.lstrip('"').startswith("#"):
            return None
        if header := tables.as_header(line, _REQUIRED):
            self._header = self._checked(header, number)
            return None

        columns, delimiter = self._header or _DEFAULT_HEADER
        cells = tables.split(line, delimiter)
        row = tables.Row(self._path, number, dict(zip(columns, cells, strict=False)), delimiter)
        whole = len(cells) >= len(columns) and not any(cells[len(columns) :])
        if (
            whole
            and row.cells["algorithm"]
            and row.cells["operation"]
            and (self._header or _NAMES_A_MEASUREMENT.match(line))
        ):
            return self._timing(row)
        # A title, a banner or a totals row is noise. A damaged measurement is not.
        if _NAMES_A_MEASUREMENT.search(line) and re.search(r"(^|[,;\t|])[\s\"]*\d+[\s\"]*([,;\t|]|$)", line):
            problem = (
                f"the header has {len(columns)} cells, and this row has {len(cells)}"
                if not whole
                else "a name is missing"
            )
            raise row.error(problem if self._header else "this row comes before any header that names its columns")
        return None

    def _checked(self, header: tuple[list[str], str], number: int) -> tuple[list[str], str]:
        columns = header[0]
        while not columns[-1]:
            columns.pop()
        named = [column for column in columns if column]
        if len(set(named)) < len(named) or sum(column in _TIME_COLUMNS for column in columns) != 1:
            raise InputError(
                f"{self._path}, line {number}: "
                f"the header needs exactly one of {', '.join(_TIME_COLUMNS)}, and no column twice."
            )
        return header

    def _timing(self, row: tables.Row) -> Reading:
        column = next(column for column in _TIME_COLUMNS if column in row.cells)
        time = row.number(column)
        if time is None or time <= 0:
            raise row.error(f"{column} is {row.cells[column]!r}, and must be a time greater than zero")
        level = row.integer("security_level")
        return Reading(
            self._path,
            row.line,
            row.cells["algorithm"],
            "" if level is None else str(level),
            row.cells["operation"],
            time_us=time * _TIME_COLUMNS[column],
            run=row.integer("run_number" if "run_number" in row.cells else "run"),
            conditions=tuple((name, row.cells[name].lower()) for name in _CONDITIONS if name in row.cells),
        )

    def _may_be_cut(self, reading: Reading, previous: Reading | None) -> bool:
        """A last line with no end parses even if its last number lost digits. It is kept if it fits the one before."""
        if reading.time_us is None:
            return False
        last_column = (self._header or _DEFAULT_HEADER)[0][-1]
        before = previous if previous and previous.time_us and previous.names == reading.names else None
        if last_column in _TIME_COLUMNS:
            if before is None:
                self._warnings.append(f"{reading.where}: the last line has no end. Check that its time is whole.")
            return before is not None and reading.time_us < (before.time_us or 0) / 5
        if last_column.startswith("run"):
            return reading.run is None or (before is not None and reading.run <= (before.run or 0))
        return False

    @staticmethod
    def _starts_like(line: str, previous: Reading | None) -> bool:
        """Whether this is the stump of another line like the one before."""
        start = previous.algorithm if previous and previous.time_us else "# STACK"
        return len(line) > 1 and (start.startswith(line) or line.startswith(start))
