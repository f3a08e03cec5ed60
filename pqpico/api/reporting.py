"""The report on one or several runs."""

import os
from pathlib import Path

from pqpico import limits, units
from pqpico.analysis.presenting import report as html
from pqpico.analysis.presenting.report.contents import Options
from pqpico.analysis.reading.runs import PAPER
from pqpico.analysis.statistics import shipped
from pqpico.api import arguments, device, stored_verdicts
from pqpico.api.arguments import AnyPath, Paths
from pqpico.api.device import Amount, Amounts
from pqpico.api.failures import our_errors
from pqpico.api.runs import open_runs
from pqpico.errors import InputError
from pqpico.runs.folder import LATEST, Run


@our_errors()
def report(
    runs: Paths = None,
    *,
    out: AnyPath | None = None,
    tables: AnyPath | None = None,
    voltage: Amount = "3.3V",
    current: Amount = "24mA",
    battery: Amounts = None,
    deadline: Amounts = None,
    figures: AnyPath | None = None,
) -> Path:
    """Writes one HTML file that works offline, and returns its path.

    With no run it takes runs/latest, or our shipped results if there is no such run."""
    options = Options(device.supply(voltage, current, battery), verdicts=stored_verdicts.found_in)
    if deadlines := arguments.several(deadline):
        seconds = [device.positive("--deadline", item, units.parse_seconds, limits.DEADLINE_S) for item in deadlines]
        options = options._replace(deadlines_s=seconds)
    opened = open_runs(runs) or [Run.open(LATEST) if os.path.lexists(LATEST) else shipped.ShippedRun(shipped.load())]
    page = _page(arguments.optional_path("--out", out), opened)
    # A run on a board is shown beside the simulated run that it replayed, if that is still there.
    if len(opened) == 1 and (replayed := opened[0].replayed()):
        opened.insert(0, replayed)
    folders = arguments.optional_path("--tables", tables), arguments.optional_path("--figures", figures)
    html.write(opened, page, options, *folders)
    return page


def _page(out: Path | None, runs: list[Run]) -> Path:
    page = out or next((run.path for run in runs if run.path not in (PAPER, shipped.PATH)), Path()) / "report.html"
    if page.is_dir():
        page /= "report.html"
    if page.exists() and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} exists and is not an HTML file, so it is left alone. Choose another --out.")
    return page
