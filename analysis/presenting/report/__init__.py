"""The report: one HTML file, with plotly inside it, that works offline."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pqpico.analysis.presenting import export, templates
from pqpico.analysis.presenting.report import budgets, paper, profiles, rivalry, speed, tails, trust, verdict
from pqpico.analysis.presenting.report.blocks import Section
from pqpico.analysis.presenting.report.contents import Contents, Options
from pqpico.files import save
from pqpico.runs.folder import Run
from pqpico.table import Table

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
    """If `tables` names a folder, each table is also saved there as CSV, Markdown and LaTeX."""
    contents = Contents.of(runs, options)
    sections = [Section.of(anchor, title, blocks(contents)) for anchor, title, blocks in _SECTIONS]
    sections = _with_unique_names([section for section in sections if section.blocks])
    page = templates.render(
        "report/report.html",
        contents=contents,
        sentences=verdict.sentences(contents),
        sections=sections,
        forms=export.FORMS,
    )
    files = {path: page}
    if tables:
        for table in (block for section in sections for block in section.blocks if isinstance(block, Table)):
            for form in export.FORMS:
                files[tables / f"{table.name}.{form.suffix}"] = form.write(table)
    save(files)
    return contents


def _with_unique_names(sections: list[Section]) -> list[Section]:
    """Numbers the tables that share a name, as those of several runs do, since a name is also a file's."""
    seen: Counter[str] = Counter()
    for section in sections:
        for index, block in enumerate(section.blocks):
            if isinstance(block, Table):
                seen[block.name] += 1
                if seen[block.name] > 1:
                    section.blocks[index] = block._replace(name=f"{block.name}-{seen[block.name]}")
    return sections
