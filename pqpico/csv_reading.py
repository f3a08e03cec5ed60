"""Reads CSV as people and spreadsheets save it."""

import csv
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from pqpico.errors import InputError

DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Row:
    path: Path
    line: int
    cells: dict[str, str]
    delimiter: str

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}, line {self.line}: {problem}.")

    def number(self, column: str) -> float | None:
        """None for an empty cell. A spelling that could mean two numbers is an error."""
        text = re.sub(r"[\s'_\u2019]", "", self.cells.get(column, ""))
        if not text:
            return None
        if re.fullmatch(r"-?[1-9]\d{0,2}[.,]\d{3}", text) and ("," in text or self.delimiter != ","):
            raise self.error(
                f"{column} is {self.cells[column]!r}, where the separator could mark thousands or decimals. "
                "Save the file without thousands separators"
            )
        grouped = re.fullmatch(r"(-?\d{1,3}([.,])\d{3}(?:\2\d{3})*)((?!\2)[.,]\d+)?", text)
        if grouped and (grouped[3] or text.count(grouped[2]) > 1):
            text = grouped[1].replace(grouped[2], "") + (grouped[3] or "")
        if scientific := re.fullmatch(r"-?\d+(?:[.,](\d+))?[eE]([+-]?\d{1,2})", text):
            if len(scientific[1] or "") >= int(scientific[2]):
                return float(text.replace(",", "."))
            raise self.error(
                f"{column} is {self.cells[column]!r}, which a spreadsheet has rounded. Save it with all its digits"
            )
        if not re.fullmatch(r"[-+]?\d{1,30}([.,]\d+)?", text):
            raise self.error(f"{column} is {self.cells[column]!r}, which is not a number")
        return float(text.replace(",", "."))

    def integer(self, column: str) -> int | None:
        value = self.number(column)
        if value is not None and not value.is_integer():
            raise self.error(f"{column} is {self.cells[column]!r}, which is not a whole number")
        return None if value is None else int(value)

    def values_for(self, record: type[Any], without: Collection[str] = ()) -> dict[str, Any]:
        """The cell for each field of a dataclass, read as that field's type: text, a whole number or any number."""

        def value(column: str, kind: object) -> object:
            if kind is str:
                return self.cells.get(column, "")
            return self.integer(column) if kind in (int, int | None) else self.number(column)

        return {field.name: value(field.name, field.type) for field in fields(record) if field.name not in without}


def split(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return [line]


def record(lines: Sequence[str], start: int, delimiter: str) -> tuple[list[str], int]:
    """The cells of the record that begins at this index, and how many lines its quoted cells make it take.

    A quote that is never properly closed is a stray one, and takes in no further lines."""
    following = (lines[index] + "\n" for index in range(start, len(lines)))
    reader = csv.reader(following, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        return [cell.strip() for cell in next(reader)], reader.line_num
    except csv.Error:
        return split(lines[start], delimiter), 1


def column_name(cell: str) -> str:
    """`Time (us)` and `time_us` are the same column."""
    return re.sub(r"[^a-z0-9]+", "_", cell.lower().replace("µ", "u").replace("μ", "u")).strip("_")


def as_header(line: str, required: Collection[str]) -> tuple[list[str], str] | None:
    """The columns and the delimiter, if the line is a header with the required columns."""
    header = header_at([line], 0, required)
    return header and header[:2]


def header_at(lines: Sequence[str], start: int, required: Collection[str]) -> tuple[list[str], str, int] | None:
    """The columns, the delimiter and the number of lines, if a header with the required columns begins here."""
    for delimiter in DELIMITERS:
        cells, count = record(lines, start, delimiter)
        columns = list(map(column_name, cells))
        if set(required) <= set(columns):
            return columns, delimiter, count
    return None


def rows(path: Path, text: str, required: Collection[str], expected: Collection[str] = ()) -> Iterator[Row]:
    """Skips whatever is above the header, and empty rows.

    The header is the first line with the `required` columns. It is an error if it lacks an `expected` one."""
    lines = text.split("\n")
    found = next(((at, header) for at in range(len(lines)) if (header := header_at(lines, at, required))), None)
    if found is None:
        raise InputError(f"{path} has no header with the columns {', '.join(required)}.")
    index, (columns, delimiter, count) = found
    if missing := [name for name in expected if name not in columns]:
        raise InputError(f"{path}, line {index + 1}: the header lacks {', '.join(missing)}.")
    if repeated := [name for name in (*required, *expected) if columns.count(name) > 1]:
        raise InputError(f"{path}, line {index + 1}: the header has {repeated[0]} twice.")
    while not columns[-1]:
        columns.pop()
    while (index := index + count) < len(lines):
        cells, count = record(lines, index, delimiter)
        if any(cells):
            row = Row(path, index + 1, dict(zip(columns, cells, strict=False)), delimiter)
            if len(cells) < len(columns) or any(cells[len(columns) :]):
                raise row.error(f"there are {len(cells)} cells, and the header has {len(columns)}")
            yield row
