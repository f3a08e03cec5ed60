"""`report`, `import` and `reconcile`. They read run folders, and need no compiler and no Renode."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pqpico import limits, units
from pqpico.catalog import selection
from pqpico.cli import device, output
from pqpico.cli import options as o
from pqpico.cli.executing import print_verdicts
from pqpico.errors import CheckError, InputError
from pqpico.table import Table

if TYPE_CHECKING:
    from pqpico.analysis.judging.cycle_errors import Row, Step
    from pqpico.analysis.judging.reconcile import Reconciliation


def report(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[RUN]...", help="Run folders, or `paper`.  [default: runs/latest]"),
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: report.html in the first run's folder]")] = None,
    as_json: o.Json = False,
    *,
    tables: Annotated[
        Path | None, Option(metavar="DIR", help="Also save each table there, as CSV, Markdown and LaTeX.")
    ] = None,
    voltage: device.Voltage = "3.3V",
    current: device.Current = "24mA",
    battery: Annotated[
        list[str] | None, Option(metavar="CAPACITY", help="Count operations on this, as 225mAh; may be repeated.")
    ] = None,
    deadline: Annotated[
        list[str] | None, Option(metavar="TIME", help="Give ML-DSA's chance of missing this; may be repeated.")
    ] = None,
) -> None:
    """Write one HTML file that works offline."""
    from pqpico.analysis.presenting import report as html
    from pqpico.analysis.presenting.report.contents import Options
    from pqpico.analysis.reading.runs import PAPER, open_run
    from pqpico.runs.folder import LATEST

    options = Options(device.supply(voltage, current, battery or ()))
    if deadline:
        options = options._replace(
            deadlines_s=[
                device.positive("--deadline", text, units.parse_seconds, limits.DEADLINE_S) for text in deadline
            ]
        )
    runs = [open_run(name) for name in names or [str(LATEST)]]
    page = out or next((run.path for run in runs if run.path != PAPER), Path()) / "report.html"
    # A run on a board is shown beside the simulated run that it replayed, if that is still there.
    if len(runs) == 1 and (replayed := runs[0].replayed()):
        runs.insert(0, replayed)
    if page.is_dir():
        page /= "report.html"
    if page.exists() and page.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{page} exists and is not an HTML file, so it is left alone. Choose another --out.")
    html.write(runs, page, options, tables)
    output.print_json({"report": str(page)}) if as_json else print(page)


def import_logs(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="CSV files or serial logs, as the paper's.")],
    clock: Annotated[float, Option(metavar="MHZ", help="The clock that the chip really ran at.")],
    out: o.Out = None,
    credit: Annotated[str | None, Option(metavar="TEXT", help="Whose measurements these are, for the report.")] = None,
    as_json: o.Json = False,
) -> None:
    """Make a run from someone else's log or CSV."""
    from pqpico.analysis.reading import importing
    from pqpico.analysis.statistics.summary import summarise

    if problem := limits.IMPORT_CLOCK_MHZ.problem(clock):
        raise InputError(f"--clock {problem}. Give it in MHz, such as 125.")
    run = importing.import_logs(files, clock, out, credit)
    for warning in run.record.warnings:
        output.say(f"Warning: {warning}")
    figures = summarise(run)
    if as_json:
        output.print_json({"run": str(run.path), "warnings": run.record.warnings, "rows": list(map(asdict, figures))})
        return
    rows = [
        (row.scheme, row.operation, str(row.n), output.number(row.median), output.number(row.stack_bytes))
        for row in figures
    ]
    output.print_table(Table(("scheme", "operation", "n", "median cycles", "stack bytes"), 2, rows))
    output.say(f"Imported into {run.path}")


def reconcile(
    simulated: Annotated[str, Argument(metavar="SIM")],
    measured: Annotated[str, Argument(metavar="MEASURED", help="A run folder, or `paper`.")],
    tolerance: Annotated[float, Option(metavar="PERCENT", min=0, help="Exit 1 if any error is larger.")] = 3,
    only: Annotated[list[str] | None, Option(metavar="SEL", help="Only these schemes; may be repeated.")] = None,
    as_json: o.Json = False,
) -> None:
    """Compare simulated cycles with measured ones."""
    from pqpico.analysis.judging import reconcile as analysis
    from pqpico.analysis.reading.runs import open_run

    limits.TOLERANCE_PERCENT.check("--tolerance", tolerance)
    result = analysis.reconcile(open_run(simulated), open_run(measured))
    names = [(row.scheme, row.impl) for row in result.rows]
    names += [(row.scheme, row.impl) for row in result.skipped + result.lost]
    if only and names:
        chosen = selection.choose_all(only, names)
        result = replace(
            result,
            rows=[row for row in result.rows if (row.scheme, row.impl) in chosen],
            skipped=[row for row in result.skipped if (row.scheme, row.impl) in chosen],
            failed=[row for row in result.failed if (row.scheme, row.impl) in chosen],
            lost=[row for row in result.lost if (row.scheme, row.impl) in chosen],
        )
    if not result.rows:
        reasons = "".join(f"\n{item.scheme} {item.operation}: {item.reason}." for item in result.skipped + result.lost)
        kind = CheckError if result.failed or result.lost else InputError
        raise kind(f"{simulated} and {measured} have no operation that can be compared.{reasons}")
    if as_json:
        output.print_json(asdict(result))
    else:
        print_reconciliation(result)
    if failed := [f"{item.scheme}:{item.impl} in {item.run}" for item in result.failed]:
        raise CheckError(f"Do not rely on this comparison. Calls or checks failed for {', '.join(failed)}.")
    missing = [f"{name} is incomplete. Finish it with --resume." for name in result.incomplete]
    missing += [f"{item.scheme}:{item.impl} {item.operation}: {item.reason}." for item in result.lost]
    if missing:
        raise CheckError("\n".join(["This comparison leaves calls out.", *missing]))
    if outside := [f"{row.scheme} {row.operation}" for row in result.rows if row.worst_percent > tolerance]:
        raise CheckError(f"Outside the tolerance of {tolerance:g}%: {', '.join(outside)}.")


def _cycles(item: "Row | Step") -> tuple[str, str, str]:
    return f"{item.simulated_cycles:,}", f"{item.measured_cycles:,}", f"{item.error_percent:+.2f}%"


def print_reconciliation(result: "Reconciliation") -> None:
    paired = any(row.pairs for row in result.rows)
    names = [(row.scheme, row.impl, row.operation) for row in result.rows]
    table = []
    for row in result.rows:
        extra = (
            (output.number(row.core_error_cycles, "+,"), output.number(row.cache_error_cycles, "+,")) if paired else ()
        )
        table.append(
            (
                f"{row.scheme}:{row.impl}",
                row.operation + f" ({row.conditions})" * (names.count((row.scheme, row.impl, row.operation)) > 1),
                row.basis,
                *_cycles(row),
                output.number(row.stalled_percent, ".1f") + "%",
                *extra,
            )
        )
        table += [("", "", step.name, *_cycles(step), *[""] * (1 + len(extra))) for step in row.steps]
    headings = (
        "scheme",
        "operation",
        "compared",
        "simulated",
        result.measured_source,
        "error",
        "stalled",
        *("of which core", "and cache") * paired,
    )
    output.print_table(Table(headings, 3, table))
    errors = [abs(row.error_percent) for row in result.rows]
    worst = max(row.worst_call_percent for row in result.rows)
    print(f"\nMean error {sum(errors) / len(errors):.2f}%, worst {worst:.2f}%, over {len(errors)} operations.")
    print(
        "".join(f"{item.scheme} {item.operation} is not compared: {item.reason}.\n" for item in result.skipped),
        end="",
    )
    print("".join(f"{note}\n" for note in result.notes), end="")
    if unexplained := [verdict for verdict in result.probes if verdict.outcome in ("open", "contradicted")]:
        print_verdicts(unexplained)
