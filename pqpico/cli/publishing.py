"""`tabulate`, which renews the results that ship, and `claims`, which checks the paper's text against them."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from pqpico import catalog, resources
from pqpico.catalog import Implementation
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import CheckError, MissingError

if TYPE_CHECKING:
    from pqpico.analysis.statistics.shipped import Results
    from pqpico.runs.folder import Run

_SECURE_BOOT_RUNS = 10


def tabulate(
    names: Annotated[
        list[str] | None, Argument(metavar="[RUN]...", help="Take the figures from these.  [default: measure]")
    ] = None,
) -> None:
    """In a checkout: renew `fit`'s table and docs/results.md, measuring whatever has changed."""
    from pqpico.analysis.presenting import results_page
    from pqpico.analysis.reading.runs import open_run
    from pqpico.analysis.statistics import shipped
    from pqpico.files import write_together

    if resources.CHECKOUT is None:
        raise MissingError("`tabulate` rewrites pqpico's own files, so it needs a checkout of its repository.")
    results = shipped.load()
    runs = [open_run(name) for name in names] if names else list(_measure(_stale(results)))
    text, page = results.updated(runs).to_text(), resources.CHECKOUT / "docs/results.md"
    write_together({shipped.PATH: text, page: results_page.render(shipped.parse(text))})
    print(f"{shipped.PATH}\n{page}")


def _stale(results: "Results") -> list[Implementation]:
    from pqpico.build.builder import build
    from pqpico.images.settings import BuildSettings

    everything = catalog.load()
    stale = set(map(str, results.stale(image.record for image in build(everything, BuildSettings()))))
    return [item for item in everything if str(item) in stale]


def _measure(implementations: Sequence[Implementation]) -> Iterator["Run"]:
    from pqpico.analysis.presenting import results_page
    from pqpico.analysis.statistics import messages
    from pqpico.calls import scope
    from pqpico.runs.folder import LATEST, Run
    from pqpico.runs.record import Campaign

    of_paper = set(map(str, scope.implementations(catalog.load(), (), Campaign(name="paper"))))
    long_message = f"--operation verify --msg-bytes {results_page.SECURE_BOOT_BYTES} --runs {_SECURE_BOOT_RUNS}"
    campaigns = {
        "--campaign paper": [item for item in implementations if str(item) in of_paper],
        "--campaign full": [item for item in implementations if str(item) not in of_paper],
        long_message: [
            item
            for item in implementations
            if item.scheme.kind == "signature" and messages.takes_any_length(item.scheme, "verify")
        ],
    }
    for options, chosen in campaigns.items():
        if chosen:
            command = [sys.executable, "-P", "-m", "pqpico", "sim", *map(str, chosen), *options.split()]
            if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
                raise CheckError(f"`pqpico sim {options}` failed, so nothing was rewritten.")
            yield Run.open(Path(LATEST))


def claims(
    names: Annotated[
        list[str] | None, Argument(metavar="[RUN]...", help="Run folders.  [default: our simulated results]")
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Show the evidence for each point on which the paper and its own data disagree."""
    from pqpico.analysis.judging import claims as analysis
    from pqpico.analysis.statistics import shipped
    from pqpico.api import code_sizes

    findings = analysis.findings(shipped.costs_of(names or ()), code_sizes.of_the_papers_schemes())
    if as_json:
        output.print_json(list(map(asdict, findings)))
    else:
        outcomes = {True: "confirmed", False: "NOT CONFIRMED", None: "not shown here"}
        for item in findings:
            elsewhere = f"\n  See:        {item.command}" * (item.command != analysis.COMMAND)
            print(f"{item.topic}: {outcomes[item.confirmed]}\n  The paper:  {item.paper_says}")
            print(f"  The data:   {item.evidence}{elsewhere}\n")
    if refuted := [item.topic for item in findings if item.confirmed is False]:
        raise CheckError(f"These figures do not confirm: {', '.join(refuted)}.")
