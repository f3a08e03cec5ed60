"""The report: one HTML file, with plotly inside it, that works offline."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
from plotly.offline import get_plotlyjs

from pqpico import __version__
from pqpico.analysis.report import charts, tables, verdict
from pqpico.analysis.report.contents import Contents
from pqpico.errors import InputError
from pqpico.files import write_atomically
from pqpico.runs.folder import Run


def write(runs: Sequence[Run], path: Path) -> None:
    contents = Contents.of(runs)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = environment.get_template("report.html").render(
        contents=contents,
        verdict=verdict,
        charts=charts,
        tables=tables,
        plotly_js=get_plotlyjs(),
        version=__version__,
    )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, page)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error
