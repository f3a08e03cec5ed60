"""Tables, and their forms as CSV, Markdown and LaTeX. A name from a user's file stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

_MINUS = "\N{MINUS SIGN}"


class Number(str):
    """Its text, for people. CSV gets its value."""

    value: float | None

    def __new__(cls, value: float | None, text: str) -> "Number":
        self = super().__new__(cls, text)
        self.value = value
        return self


UNKNOWN = Number(None, "\N{EN DASH}")


def number(value: float | None, form: str = ",.0f", unit: str = "") -> Number:
    if value is None:
        return UNKNOWN
    text = re.sub(r"^[-+](?=[0.]+$)", "", format(value, form))  # what rounds to zero has no sign
    return Number(value, text.replace("-", _MINUS) + unit)


def significant(value: float | None, digits: int = 4) -> Number:
    """For a column that spans many powers of ten. No whole digit is dropped."""
    if not value:
        return number(value)
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    return number(value, f",.{max(0, digits - 1 - exponent)}f")


class Table(NamedTuple):
    headings: Sequence[str]
    text_columns: int
    """The first columns are set left, and the rest right."""
    rows: Sequence[Sequence[str]]
    name: str = "table"

    @staticmethod
    def of(name: str, headings: Sequence[str], text_columns: int, rows: Iterable[Sequence[str]]) -> "Table":
        """Drops the columns in which nothing is known."""
        body = list(rows)
        kept = [column for column in range(len(headings)) if any(row[column] not in (UNKNOWN, "") for row in body)]
        return Table(
            [headings[column] for column in kept],
            sum(column < text_columns for column in kept),
            [[row[column] for column in kept] for row in body],
            name,
        )


def to_csv(table: Table) -> str:
    def plain(cell: str) -> str:
        if isinstance(cell, Number):
            return "" if cell.value is None else f"{cell.value:.12g}"
        # A spreadsheet would run these as formulas.
        return "'" * bool(re.match(r"\s*[=+\-@]|[\t\r]", cell)) + cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(plain, row) for row in (table.headings, *table.rows))
    return text.getvalue()


def markdown_text(text: str) -> str:
    """GitHub would also turn @name into a mention, and #1 into a link."""
    text = re.sub(r"[\\`*\[\]<>|~&$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"[@#](?=\w)", "\\g<0>\N{WORD JOINER}", text)


def to_markdown(table: Table, padded: bool = True) -> str:
    """Padded, it reads as a table in a terminal too."""
    cells = [[markdown_text(cell) for cell in row] for row in (table.headings, *table.rows)]
    widths = [max(3, *(len(row[column]) * padded for row in cells)) for column in range(len(table.headings))]
    left = [column < table.text_columns for column in range(len(widths))]
    cells.insert(1, ["-" * (width - 1) + ":-"[is_left] for width, is_left in zip(widths, left, strict=True)])
    lines = (
        " | ".join(
            cell.ljust(width * padded) if is_left else cell.rjust(width * padded)
            for cell, width, is_left in zip(row, widths, left, strict=True)
        )
        for row in cells
    )
    return "".join(f"| {line} |\n" for line in lines)


_LATEX = {character: f"\\{character}" for character in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after \\, a bracket or a star would be read as its argument
    "*": "{*}",
    _MINUS: "$-$",
    "\N{EN DASH}": "--",
    "\N{MULTIPLICATION SIGN}": r"$\times$",
    "\N{PLUS-MINUS SIGN}": r"$\pm$",
}


def to_latex(table: Table) -> str:
    def line(row: Sequence[str]) -> str:
        return " & ".join(" ".join(cell.split()).translate(str.maketrans(_LATEX)) for cell in row) + r" \\"

    columns = "l" * table.text_columns + "r" * (len(table.headings) - table.text_columns)
    body = [r"\hline", line(table.headings), r"\hline", *map(line, table.rows), r"\hline"]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", *body, r"\end{tabular}", ""])


class Form(NamedTuple):
    title: str
    suffix: str
    write: Callable[[Table], str]


FORMS = (Form("CSV", "csv", to_csv), Form("Markdown", "md", to_markdown), Form("LaTeX", "tex", to_latex))
