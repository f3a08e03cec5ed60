"""A table as CSV, Markdown and LaTeX. A name from a user's file stays text in each."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pqpico.table import MINUS, Number, Table


def to_csv(table: Table) -> str:
    def plain(cell: str) -> str:
        if isinstance(cell, Number):
            return "" if cell.value is None else f"{cell.value:.12g}"
        # A spreadsheet would run these as formulas.
        return f"'{cell}" if re.match(r"\s*[=+\-@]|[\t\r]", cell) else cell

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(plain, row) for row in (table.headings, *table.rows))
    return text.getvalue()


def markdown_text(text: str) -> str:
    """GitHub would also turn @name into a mention, and #1 into a link."""
    text = re.sub(r"[\\`*\[\]<>|~&$!]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"[@#](?=\w)", "\\g<0>\N{WORD JOINER}", text)


def to_markdown(table: Table, padded: bool = True) -> str:
    """With `padded`, the columns line up, so that it also reads well in a terminal."""
    cells = [[markdown_text(cell) for cell in row] for row in (table.headings, *table.rows)]
    widths = [max(3, *map(len, column)) if padded else 0 for column in zip(*cells, strict=True)]
    left = [column < table.text_columns for column in range(len(widths))]
    cells.insert(
        1, ["-" * max(2, width - 1) + ("-" if is_left else ":") for width, is_left in zip(widths, left, strict=True)]
    )
    lines = (
        " | ".join(
            cell.ljust(width) if is_left else cell.rjust(width)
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
    MINUS: "$-$",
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
