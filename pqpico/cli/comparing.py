"""`compare`. It reads run folders, and needs no compiler and no Renode."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

import pqpico
from pqpico.cli import options as o
from pqpico.cli import output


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
    result = pqpico.compare(
        old, new, baseline_impl=baseline_impl, tolerance=tolerance, metric=metric, only=only, strict=strict
    )
    if as_json:
        output.print_json({"passed": result.passed} | asdict(result))
    else:
        print(result.to_markdown(), end="")
    result.check()
