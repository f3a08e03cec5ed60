"""`compare`. It reads run folders, and needs no compiler and no Renode."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from pqpico import limits
from pqpico.catalog import selection
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import CheckError, InputError


class Metric(StrEnum):
    cycles = "cycles"
    stack = "stack"
    heap = "heap"
    flash = "flash"
    static = "static"


def compare(
    old: Annotated[str, Argument(metavar="OLD", help="The baseline's run folder.")],
    new: Annotated[str | None, Argument(metavar="[NEW]", help="The run to judge.")] = None,
    baseline_impl: Annotated[
        str | None, Option(metavar="IMPL", help="Compare the other implementations in one run with this one.")
    ] = None,
    tolerance: Annotated[float, Option(metavar="PERCENT", help="Exit 1 if a figure is worse by more.")] = 0.5,
    metric: Annotated[list[Metric] | None, Option(help="Only this figure; may be repeated.")] = None,
    only: Annotated[list[str] | None, Option(metavar="SEL", help="Only these schemes; may be repeated.")] = None,
    strict: Annotated[bool, Option("--strict", help="Also exit 1 where n is too small to tell.")] = False,
    as_json: o.Json = False,
) -> None:
    """Fail if cycles, stack, heap, static RAM or flash got worse. Prints Markdown."""
    from pqpico.analysis.judging import compare as analysis
    from pqpico.analysis.judging.changes import METRICS
    from pqpico.analysis.presenting import compare_markdown
    from pqpico.analysis.reading.runs import open_run
    from pqpico.analysis.statistics.summary import summarise

    if limits.TOLERANCE_PERCENT.check("--tolerance", tolerance) <= -100:
        raise InputError(f"--tolerance is {tolerance:g}, and must be a percentage above -100.")
    if (new is None) == (baseline_impl is None):
        raise InputError("Name two runs, OLD and NEW, or one run and --baseline-impl.")
    runs = [open_run(name) for name in (old, new) if name is not None]
    chosen = only and selection.choose_all(only, [(row.scheme, row.impl) for run in runs for row in summarise(run)])
    metrics = [name for name in METRICS if not metric or name in metric]
    if baseline_impl is None:
        result = analysis.compare(runs[0], runs[1], tolerance, chosen or None, metrics)
    else:
        result = analysis.compare_implementations(runs[0], baseline_impl.lower(), tolerance, chosen or None, metrics)
    compared = {row.metric for row in result.rows}
    if (absent := [name for name in metric or () if name not in compared]) and not result.problems:
        raise InputError(f"These runs have no figures of {' or '.join(absent)} to compare.")
    if strict:
        result.problems.extend(f"{row} has too few calls to tell." for row in result.rows if row.verdict == "unsure")

    if as_json:
        output.print_json({"passed": result.passed} | asdict(result))
    else:
        print(compare_markdown.render(result), end="")
    if not result.passed:
        worse = [f"{row}: {row.metric} is worse." for row in result.rows if row.verdict == "worse"]
        raise CheckError("\n".join([*result.problems, *worse]))
