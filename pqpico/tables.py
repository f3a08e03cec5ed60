"""Reads CSV as people and spreadsheets save it."""

import csv
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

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
        if not re.fullmatch(r"[-+]?\d+([.,]\d+)?", text):
            raise self.error(f"{column} is {self.cells[column]!r}, which is not a number")
        return float(text.replace(",", "."))

    def integer(self, column: str) -> int | None:
        value = self.number(column)
        if value is not None and not value.is_integer():
            raise self.error(f"{column} is {self.cells[column]!r}, which is not a whole number")
        return None if value is None else int(value)


def split(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return [line]


def column_name(cell: str) -> str:
    """`Time (us)` and `time_us` are the same column."""
    return re.sub(r"[^a-z0-9]+", "_", cell.lower().replace("µ", "u").replace("μ", "u")).strip("_")


def as_header(line: str, required: Collection[str]) -> tuple[list[str], str] | None:
    """The columns and the delimiter, if the line is a header with the required columns."""
    for delimiter in DELIMITERS:
        columns = [column_name(cell) for cell in split(line, delimiter)]
        if set(required) <= set(columns):
            return columns, delimiter
    return None


def rows(path: Path, text: str, required: Collection[str]) -> Iterator[Row]:
    """Skips whatever is above the header, and empty rows."""
    header = None
    for number, line in enumerate(text.split("\n"), 1):
        if header is None:
            header = as_header(line, required)
            continue
        columns, delimiter = header
        cells = split(line, delimiter)
        if any(cells):
            row = Row(path, number, dict(zip(columns, cells, strict=False)), delimiter)
            if len(cells) < len(columns) or any(cells[len(columns) :]):
                raise row.error(f"there are {len(cells)} cells, and the header has {len(columns)}")
            yield row
    if header is None:
        raise InputError(f"{path} has no header with the columns {', '.join(required)}.")
