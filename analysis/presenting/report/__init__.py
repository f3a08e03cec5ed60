"""The report: one HTML file, with plotly inside it, that works offline."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from pqpico import __version__
from pqpico.analysis.presenting import export
from pqpico.analysis.presenting.report import budgets, paper, profiles, rivalry, speed, tails, trust, verdict
from pqpico.analysis.presenting.report.blocks import Section
from pqpico.analysis.presenting.report.contents import Contents, Options
from pqpico.files import save
from pqpico.runs.folder import Run

_SECTIONS = (
    ("silicon", "Simulated against measured", trust.silicon),
    ("time", "Time", speed.time),
    ("levels", "By NIST level", speed.levels),
    ("implementations", "Implementations side by side", rivalry.implementations),
    ("builds", "Builds side by side", rivalry.builds),
    ("signing", "ML-DSA's signing tail", tails.section),
    ("memory", "Memory", budgets.memory),
    ("wire", "On the wire", budgets.wire),
    ("energy", "Energy", budgets.energy),
    ("paper", "The paper, reproduced", paper.section),
    ("profiles", "Profiles", profiles.section),
    ("checks", "Checks", trust.checks),
    ("provenance", "Where the figures came from", trust.provenance),
)


def write(runs: Sequence[Run], path: Path, options: Options | None = None, tables: Path | None = None) -> Contents:
    """`tables` is a folder for each table as a file in each form."""
    contents = Contents.of(runs, options)
    sections = [Section.of(anchor, title, blocks(contents)) for anchor, title, blocks in _SECTIONS]
    sections = _with_unique_names([section for section in sections if section.blocks])
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    page = environment.get_template("report.html").render(
        contents=contents,
        sentences=verdict.sentences(contents),
        sections=sections,
        forms=export.FORMS,
        plotly_js=get_plotlyjs(),
        version=__version__,
    )
    files = {path: page}
    if tables:
        for table in (block for section in sections for block in section.blocks if isinstance(block, export.Table)):
            for form in export.FORMS:
                files[tables / f"{table.name}.{form.suffix}"] = form.write(table)
    save(files)
    return contents


def _with_unique_names(sections: list[Section]) -> list[Section]:
    """Each run has its own table of a kind, and a table's name is its file's."""
    seen: Counter[str] = Counter()
    for section in sections:
        for index, block in enumerate(section.blocks):
            if isinstance(block, export.Table):
                seen[block.name] += 1
                section.blocks[index] = block._replace(
                    name=block.name + f"-{seen[block.name]}" * (seen[block.name] > 1)
                )
    return sections
