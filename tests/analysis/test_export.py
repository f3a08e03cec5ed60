"""Tables as CSV, Markdown and LaTeX."""

import csv
import io

import pytest
from markdown_it import MarkdownIt

from pqpico.analysis.presenting.export import to_csv, to_latex, to_markdown
from pqpico.table import UNKNOWN, Table, number, significant

HOSTILE = [
    "=1+1",
    "+cmd",
    "-2+3",
    "@SUM(A1)",
    " =1",
    'a,"b"\nc',
    "a|b",
    "<b>*x*</b> [a](b) `c` _d_ &amp; \\",
    "$x^2$ ~ %#{}",
]


def table(*names):
    return Table(["Name", "Figure"], 1, [[name, number(-1234.5, ",.1f", "%")] for name in names])


def test_csv_has_bare_numbers_and_no_formulas():
    rows = list(csv.reader(io.StringIO(to_csv(table(*HOSTILE)))))[1:]
    assert [name for name, _ in rows] == [f"'{name}" for name in HOSTILE[:5]] + HOSTILE[5:]
    assert {figure for _, figure in rows} == {"-1234.5"}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_markdown_parser_reads_a_name_back_as_text(name):
    cells = [token for token in MarkdownIt("js-default").parse(to_markdown(table(name))) if token.type == "inline"]
    assert len(cells) == 4
    assert [(child.type, child.content.replace("\u2060", "")) for child in cells[2].children] == [
        ("text", " ".join(name.split()))
    ]


def test_latex_has_no_command_from_a_name():
    assert to_latex(table("[a]\\input{x}_&%$#~^")).splitlines()[4] == (
        r"{[}a]\textbackslash{}input\{x\}\_\&\%\$\#\textasciitilde{}\textasciicircum{} & $-$1,234.5\% \\"
    )


def test_an_empty_column_is_dropped_and_no_whole_digit_is():
    assert Table.of("name", "abc", 2, [["x", "", UNKNOWN], ["y", "", number(0)]])[:2] == (["a", "c"], 1)
    assert [significant(value) for value in (215612.3, 9.9996, 0.012345)] == ["215,612", "10.00", "0.01235"]
