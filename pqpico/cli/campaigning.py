"""Carries out a run on any target, and tells the user how it went."""

import shlex
from dataclasses import asdict

from pqpico.analysis import report
from pqpico.analysis.reconcile import reconcile
from pqpico.analysis.summary import Figures, summarise
from pqpico.campaign import runner
from pqpico.campaign.job import TargetSpec
from pqpico.cli import output
from pqpico.cli.analysing import print_reconciliation
from pqpico.errors import CheckError, PqpicoError
from pqpico.runs.folder import Run


def carry_out(
    run: Run, target: TargetSpec, jobs: int, as_json: bool, command: str, simulated: Run | None = None
) -> None:
    """`command` is how to resume. `simulated` is the run that this one replays."""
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

    figures, page = summarise(run), run.path / "report.html"
    report.write([simulated, run] if simulated else [run], page)
    comparison = reconcile(simulated, run) if simulated else None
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
            }
            | ({"reconciliation": asdict(comparison)} if comparison else {})
        )
    else:
        _print_figures(run, figures)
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
    rows = [
        (
            f"{row.scheme}:{row.impl}",
            row.operation,
            row.cache,
            str(row.n),
            row.failure or output.number(row.median),
            output.number(row.median and row.median / clock_mhz / 1000, ",.2f"),
            *map(output.number, (row.instructions, row.stack_bytes, row.heap_bytes)),
        )
        for row in figures
    ]
    headings = ("scheme", "operation", "cache", "n", "cycles", "ms", "instructions", "stack", "heap")
    output.print_table(headings, rows, text_columns=3)
    if run.record.is_projection:
        print("\nThese figures still use what only the RP2040 has, so another chip will differ there:")
        print("\n".join(f"  {row.scheme}:{row.impl} {row.operation}: {row.leans_on or 'nothing'}" for row in figures))
