"""Reads someone else's measurements: CSV files, and serial logs as a terminal saves them."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from pathlib import Path

from pqpico import csv_reading
from pqpico.analysis.reading import captures, failure_marks
from pqpico.catalog.selection import squash
from pqpico.errors import InputError

_REQUIRED = ("algorithm", "operation")
_TIME_COLUMNS = {"time_us": 1, "time_ms": 1e3, "time_s": 1e6}

_CONDITIONS = ("impl", "implementation", "msg_bytes", "cache")
_DEFAULT_HEADER = (["algorithm", "operation", "security_level", "time_us", "run_number"], ",")
"""The paper's header. It is assumed if a capture began after the firmware had printed its own."""


_STACK = re.compile(
    r"#\s*STACK\s+(\S+)\s+(\S+)\s+(\d+):\s*(\d{1,30})\s*bytes(?:\s*\(avail=(\d{1,30})(\s+OVERFLOW)?\))?[\s,;\"]*$",
    re.IGNORECASE,
)
_NAMES_A_MEASUREMENT = re.compile(
    r"(?i)(?<![a-z])(?:ml.?kem|ml.?dsa|rsa|ecdsa|ecdh|keygen|[ed][ne]c(?:aps|rypt)|sign|verify|key.agreement)"
    r"[\w-]*\"?\s*(?:[,;\t|]|$)"
)
_CORRECTNESS = re.compile(r"(?i)CORRECTNESS:?\s+(\S+)")
_MOST_LINES_NAMED = 10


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
    failure: str = ""
    """How the row is marked as failed. Its time, if it has one, is then no measurement."""

    @property
    def names(self) -> tuple[str, str, str]:
        return self.algorithm, self.level, self.operation

    @property
    def where(self) -> str:
        return f"{self.path}, line {self.line}"


def read(path: Path, warnings: list[str], operations: Collection[str] = ()) -> list[Reading]:
    """A line that names one of the `operations` is a measurement, so it is an error if it cannot be read."""
    readings = _Reader(path, warnings, operations).readings()
    if not readings:
        raise InputError(
            f"{path} has no measurements. They are rows under a header such as {','.join(_DEFAULT_HEADER[0])}, "
            "or lines such as '# STACK ML-KEM keygen 512: 6248 bytes'."
        )
    return readings


def lines_named(path: Path, numbers: Collection[int]) -> str:
    shown = ", ".join(map(str, list(numbers)[:_MOST_LINES_NAMED]))
    more = f" and {len(numbers) - _MOST_LINES_NAMED:,} more" if len(numbers) > _MOST_LINES_NAMED else ""
    return f"{path}, line{'s' if len(numbers) > 1 else ''} {shown}{more}"


def _is_comment(line: str) -> bool:
    return line.lstrip('"').startswith(("#", "//"))


class _Reader:
    def __init__(self, path: Path, warnings: list[str], operations: Collection[str]) -> None:
        self._path, self._warnings, self._operations = path, warnings, set(map(squash, operations))
        self._header: tuple[list[str], str] | None = None
        self._lines = captures.read_lines(path)
        self._doubts: dict[str, list[int]] = {}
        """The lines to which each warning applies."""
        self._wrong_answers: dict[str, int] = {}
        """For each scheme that gave a wrong answer, the line at which the firmware says so."""

    def readings(self) -> list[Reading]:
        found: list[Reading] = []
        last = max((number for number, line in enumerate(self._lines, 1) if line.strip()), default=0)
        number = 1
        while number <= last:
            line, previous = self._lines[number - 1], found[-1] if found else None
            if not _is_comment(line) and (header := csv_reading.header_at(self._lines, number - 1, _REQUIRED)):
                self._header = self._checked(header[:2], number)
                number += header[2]
                continue
            cells, count = self._cells(number)
            unended = number == len(self._lines)
            try:
                reading = self._read_line(number, line, cells)
            except InputError:
                if number < last or not self._may_lack_its_end(line, cells, unended):
                    raise
                reading, cut_off = None, True
            else:
                cut_off = unended and (
                    self._may_be_cut(reading, previous) if reading else self._starts_like(line, previous)
                )
            if cut_off:
                self._doubt(number, "the last line is cut off, and was left out")
            elif reading:
                found.append(reading)
            number += count
        self._warnings += [f"{lines_named(self._path, numbers)}: {doubt}." for doubt, numbers in self._doubts.items()]
        return list(map(self._judged, found))

    def _doubt(self, number: int, clause: str) -> None:
        self._doubts.setdefault(clause, []).append(number)

    def _cells(self, number: int) -> tuple[list[str], int]:
        """The cells at this line, and how many lines they take. A quote in a banner does not open a longer cell."""
        columns, delimiter = self._header or _DEFAULT_HEADER
        cells, count = csv_reading.record(self._lines, number - 1, delimiter)
        if count > 1 and (len(cells) < len(columns) or _is_comment(self._lines[number - 1])):
            return csv_reading.split(self._lines[number - 1], delimiter), 1
        quoted = (line for cell in cells for line in cell.split("\n")[1:])
        for inner, line in enumerate(quoted, number + 1):
            if line.count(delimiter) >= len(columns) - 1 and self._is_like_a_row(line):
                self._doubt(inner, "this looks like a row, but it is inside a quoted cell, and was not taken as one")
        return cells, count

    def _read_line(self, number: int, line: str, cells: list[str]) -> Reading | None:
        columns, delimiter = self._header or _DEFAULT_HEADER
        if stack := _STACK.search(line):
            algorithm, operation, level, used, room, overflow = stack.groups()
            full = bool(overflow) or (room is not None and int(used) >= int(room))
            return Reading(self._path, number, algorithm, level, operation, stack_bytes=int(used), stack_is_full=full)
        if re.search(r"#\s*STACK\b", line):
            raise InputError(
                f"{self._path}, line {number}: this is not of the form '# STACK ML-KEM keygen 512: 6248 bytes'."
            )
        if _is_comment(line):
            if line.count(delimiter) >= len(columns) - 1 and self._is_like_a_row(line):
                self._doubt(number, "a row is commented out, and was left out")
            else:
                self._heed_remark(number, line)
            return None

        row = csv_reading.Row(self._path, number, dict(zip(columns, cells, strict=False)), delimiter)
        whole = len(cells) >= len(columns) and not any(cells[len(columns) :])
        is_named = all(row.cells.get(name) for name in _REQUIRED)
        if is_named and (self._header or _NAMES_A_MEASUREMENT.match(line) or self._is_like_a_row(line)):
            if whole or self._is_like_a_row(line):
                beyond = [f"it ends in {cell!r}" for cell in cells[len(columns) :] if failure_marks.is_mark(cell)]
                if mark := failure_marks.of_row(row) or next(iter(beyond), None):
                    return self._failed(row, mark)
            if whole:
                return self._timing(row)
        # A title, a banner or a totals row is noise. A damaged measurement is not.
        if self._is_like_a_row(line) or self._is_a_nameless_row(row):
            problem = (
                f"the header has {len(columns)} cells, and this row has {len(cells)}"
                if not whole
                else "a name is missing"
            )
            raise row.error(problem if self._header else "this row comes before any header that names its columns")
        self._heed_remark(number, line)
        return None

    def _is_like_a_row(self, line: str) -> bool:
        """Whether it names a measurement beside a number, or, under a header, begins as a row does."""
        cells = [cell.strip(' "') for cell in re.split(f"[{csv_reading.DELIMITERS}]", line)]
        names_an_operation = any(squash(cell) in self._operations for cell in cells)
        if any(re.fullmatch(r"\d+(\.\d+)?", cell) for cell in cells):
            return names_an_operation or bool(_NAMES_A_MEASUREMENT.search(line))
        if len(cells) < 2 or not self._header:
            return False
        return bool(_NAMES_A_MEASUREMENT.match(line)) and squash(cells[1]) in self._operations

    def _is_a_nameless_row(self, row: csv_reading.Row) -> bool:
        """Whether it is a measurement whose names were lost to merged cells. A totals row has no run or level."""
        numbers = {name for name, cell in row.cells.items() if re.fullmatch(r"\d[\d.,]*", cell)}
        is_placed = bool(numbers & {"run", "run_number", "security_level"}) and not row.cells.get("algorithm")
        return self._header is not None and is_placed and bool(numbers & _TIME_COLUMNS.keys())

    def _heed_remark(self, number: int, line: str) -> None:
        if not failure_marks.mentions_failure(line):
            return
        if verdict := _CORRECTNESS.search(line):
            self._wrong_answers[squash(verdict[1])] = number
        self._doubt(number, "the log speaks of a failure. Check that the times around it are of calls that worked")

    def _judged(self, reading: Reading) -> Reading:
        """The firmware checks a scheme's answers once, so a wrong one marks all of that scheme's rows."""
        for name in (reading.algorithm + reading.level, reading.algorithm):
            if number := self._wrong_answers.get(squash(name)):
                return replace(reading, failure=reading.failure or f"line {number} says that the answer was wrong")
        return reading

    def _failed(self, row: csv_reading.Row, mark: str) -> Reading:
        """Reads a row that is marked as failed, whose time need not be a number."""
        try:
            return replace(self._timing(row, is_failed=True), failure=mark)
        except InputError:
            level = row.cells.get("security_level", "")
            return Reading(self._path, row.line, row.cells["algorithm"], level, row.cells["operation"], failure=mark)

    def _may_lack_its_end(self, line: str, cells: list[str], unended: bool) -> bool:
        """Whether a last line that cannot be read lacks its end, rather than being wrong."""
        columns = (self._header or _DEFAULT_HEADER)[0]
        if _is_comment(line) or len(cells) < len(columns):
            return True
        return unended and len(cells) == len(columns) and (not cells[-1] or columns[-1] in _TIME_COLUMNS)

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

    def _timing(self, row: csv_reading.Row, is_failed: bool = False) -> Reading:
        column = next(column for column in (self._header or _DEFAULT_HEADER)[0] if column in _TIME_COLUMNS)
        time = row.number(column)
        if time is None or time <= 0:
            raise row.error(f"{column} is {row.cells.get(column, '')!r}, and must be a time greater than zero")
        level, run = row.integer("security_level"), row.integer("run_number" if "run_number" in row.cells else "run")
        if run is not None and run < 0:
            raise row.error(f"the run number is {run}")
        if not is_failed and any(map(failure_marks.mentions_failure, row.cells.values())):
            self._doubt(
                row.line, "a note speaks of a failure, but the row was kept. Begin it with FAILED to leave it out"
            )
        return Reading(
            self._path,
            row.line,
            row.cells["algorithm"],
            "" if level is None else str(level),
            row.cells["operation"],
            time_us=time * _TIME_COLUMNS[column],
            run=run,
            conditions=tuple((name, row.cells[name].lower()) for name in _CONDITIONS if name in row.cells),
        )

    def _may_be_cut(self, reading: Reading, previous: Reading | None) -> bool:
        """A last line with no end parses even if its last number lost digits. It is kept if it fits the one before."""
        if reading.time_us is None or reading.failure:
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
        """Whether the line is the cut-off start of another like the one before."""
        start = previous.algorithm if previous and previous.time_us else "# STACK"
        return len(line) > 1 and (start.startswith(line) or line.startswith(start))
