"""Shows the progress and the result of a run, for `sim`, `sweep`, `merge` and `hw`."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict

import pqpico
from pqpico.cli import output
from pqpico.cli.analysing import print_reconciliation
from pqpico.table import Table


@contextmanager
def progress() -> Iterator[Callable[[str, float, float], None]]:
    """Gives the `progress` callback of a run. Each stage has a bar of its own, until its work is done."""
    bars: dict[str, Callable[[float, float], None]] = {}
    finished: set[str] = set()

    def advance(stage: str, done: float, total: float) -> None:
        if stage in finished:
            return
        if stage not in bars:
            bars[stage] = shown.enter_context(output.progress(stage))
        bars[stage](done, total)
        if done >= total:
            finished.add(stage)
            shown.close()

    try:
        with ExitStack() as shown:
            yield advance
    except KeyboardInterrupt as interrupt:
        for note in getattr(interrupt, "__notes__", ()):  # how to resume
            output.say(note)
        raise


def show(
    result: "pqpico.RunResult", as_json: bool, print_figures: Callable[["pqpico.RunResult"], None] | None = None
) -> None:
    """Raises CheckError afterwards, if the run failed a check."""
    comparison = result.reconciliation
    if as_json:
        output.print_json(
            {
                "run": str(result.path),
                "report": str(result.report),
                "source": result.run.record.source,
                "projection": result.run.record.is_projection,
                "passed": result.passed,
                "failures": result.failures,
                "rows": list(map(asdict, result.rows)),
                "does_not_fit": [misfit.model_dump() for misfit in result.does_not_fit],
                "warnings": result.warnings,
            }
            | ({"reconciliation": asdict(comparison)} if comparison else {})
        )
    else:
        (print_figures or _print_figures)(result)
        if remarks := [*(misfit.sentence for misfit in result.does_not_fit), *result.warnings]:
            print("", *remarks, sep="\n")
        if comparison and comparison.rows:
            print()
            print_reconciliation(comparison)
        print(f"\nRun:    {result.path}\nReport: {result.report}")
    result.check()


def _print_figures(result: "pqpico.RunResult") -> None:
    from pqpico.analysis.reading.runs import build_labels

    run, figures = result.run, result.rows
    clock_mhz = run.record.clock_mhz
    source = "Projected to another chip" if run.record.is_projection else run.record.source.capitalize()
    print(f"{source}, at {clock_mhz} MHz. Cycles are medians; stack and heap are the most bytes seen.\n")
    lengths, builds = Counter((row.image, row.operation) for row in figures), build_labels(run)
    rows = [
        (
            f"{row.scheme}:{row.impl} {builds.get(row.image, '')}".rstrip(),
            f"{row.operation}, {row.msg_bytes} bytes" if lengths[row.image, row.operation] > 1 else row.operation,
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
