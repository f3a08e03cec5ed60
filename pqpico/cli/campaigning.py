"""Carries out a run on any target, and tells the user how it went."""

import shlex
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict

from pqpico.analysis.judging.reconcile import reconcile
from pqpico.analysis.presenting import report
from pqpico.analysis.reading.runs import build_labels
from pqpico.analysis.statistics.figures import Figures
from pqpico.campaign import runner
from pqpico.campaign.job import TargetSpec
from pqpico.cli import output
from pqpico.cli.analysing import print_reconciliation
from pqpico.errors import CheckError, MissingError, PqpicoError, unwritable
from pqpico.runs.folder import Run
from pqpico.table import Table


def carry_out(
    run: Run,
    target: TargetSpec,
    jobs: int,
    as_json: bool,
    command: str,
    simulated: Run | None = None,
    show: Callable[[Run, list[Figures]], None] | None = None,
) -> None:
    """`command` is how to resume. `simulated` is the run that this one replays. `show` prints the figures."""
    if not run.record.complete:
        unfinished = (
            f"The finished samples are kept. To carry on: pqpico {command} --resume --out {shlex.quote(str(run.path))}"
        )
        try:
            with output.progress("Checking and measuring") as progress:
                runner.run_suites(run, target, jobs, progress)
        except KeyboardInterrupt:
            output.say(f"Interrupted. {unfinished}")
            raise
        except PqpicoError as error:
            error.args = (f"{error}\n{unfinished}",)
            raise
        except OSError as error:
            raise MissingError(f"{unwritable(error.filename or run.path, error)}\n{unfinished}") from error

    page = run.path / "report.html"
    contents = report.write([simulated, run] if simulated else [run], page)
    figures = contents.entries[-1].figures
    comparison = reconcile(simulated, run, (contents.entries[0].figures, figures)) if simulated else None
    failures = [message for checks in run.record.checks.values() for message in checks.failures.values()]
    if as_json:
        output.print_json(
            {
                "run": str(run.path),
                "report": str(page),
                "source": run.record.source,
                "projection": run.record.is_projection,
                "passed": not failures,
                "failures": failures,
                "rows": list(map(asdict, figures)),
                "does_not_fit": [misfit.model_dump() for misfit in run.record.does_not_fit],
                "warnings": run.record.warnings,
            }
            | ({"reconciliation": asdict(comparison)} if comparison else {})
        )
    else:
        (show or _print_figures)(run, figures)
        if remarks := [*(misfit.sentence for misfit in run.record.does_not_fit), *run.record.warnings]:
            print("", *remarks, sep="\n")
        if comparison and comparison.rows:
            print()
            print_reconciliation(comparison)
        print(f"\nRun:    {run.path}\nReport: {page}")
    if failures:
        raise CheckError(
            "\n\n".join([*dict.fromkeys(failures), f"The checks failed. Robot's log: {run.path / 'robot/log.html'}"])
        )


def _print_figures(run: Run, figures: list[Figures]) -> None:
    clock_mhz = run.record.clock_mhz
    source = "Projected to another chip" if run.record.is_projection else run.record.source.capitalize()
    print(f"{source}, at {clock_mhz} MHz. Cycles are medians; stack and heap are the most bytes seen.\n")
    lengths, builds = Counter((row.image, row.operation) for row in figures), build_labels(run)
    rows = [
        (
            f"{row.scheme}:{row.impl} {builds.get(row.image, '')}".rstrip(),
            row.operation + f", {row.msg_bytes} bytes" * (lengths[row.image, row.operation] > 1),
            row.cache,
            str(row.n),
            row.failure or output.number(row.median),
            output.number(row.median and row.median / clock_mhz / 1000, ",.2f"),
            *map(output.number, (row.instructions, row.stack_bytes, row.heap_bytes)),
        )
        for row in figures
    ]
    headings = ("scheme", "operation", "cache", "n", "cycles", "ms", "instructions", "stack", "heap")
    output.print_table(Table(headings, 3, rows))
    if run.record.is_projection:
        print("\nThese figures still use what only the RP2040 has, so another chip will differ there:")
        print("\n".join(f"  {row.scheme}:{row.impl} {row.operation}: {row.leans_on or 'nothing'}" for row in figures))
