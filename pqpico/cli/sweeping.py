"""`sweep` and `merge`."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pqpico import catalog, tools
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.cli import simulating as s
from pqpico.errors import InputError
from pqpico.images.settings import BuildSettings
from pqpico.table import Table

if TYPE_CHECKING:
    from pqpico.analysis.statistics.figures import Figures
    from pqpico.runs.folder import Run


@o.builds("opt", "lto", "code")
def sweep(
    selectors: Annotated[list[str], Argument(metavar="SEL...", help="The implementations to build in every way.")],
    levels: Annotated[str, Option("--opt", metavar="O2,O3,Os", help="The optimisation levels.")] = "O2,O3,Os",
    linkings: Annotated[
        str, Option("--lto", metavar="off,on", help="Without link-time optimisation, with it, or both.")
    ] = "off,on",
    places: Annotated[str, Option("--code", metavar="flash,sram", help="Where the code runs from.")] = "flash,sram",
    operation: s.Operations = None,
    runs: s.Runs = 1,
    seed: o.Seed = 0,
    msg_bytes: s.MsgBytes = None,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    jobs: s.Jobs = None,
    out: o.Out = None,
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Compare optimisation levels, LTO, and code in flash against SRAM, on the same inputs in one run."""
    from pqpico.calls import scope
    from pqpico.campaign import estimating, simulation
    from pqpico.cli.campaigning import carry_out
    from pqpico.runs.folder import check_free

    plan = s.campaign_of(s.CampaignName.quick, operation, runs, msg_bytes, None, cache, timeout)
    ways = itertools.product(
        _listed("code", places, ("flash", "sram")),
        _listed("lto", linkings, ("off", "on")),
        [o.build_settings(level.strip()).opt for level in levels.split(",")],
    )
    settings = settings.for_message(s.longest_message(plan))
    builds = dict.fromkeys(
        settings.model_copy(update={"code": code, "lto": lto == "on", "opt": opt}) for code, lto, opt in ways
    )
    chosen, jobs = scope.implementations(catalog.load(scheme_dir or ()), selectors, plan), jobs or tools.cores()
    scope.check_size(chosen, plan, len(builds))
    check_free(out)
    output.say(estimating.announcement(chosen, plan, jobs, len(builds)))
    run = simulation.create_run(chosen, list(builds), plan, seed, o.timing_model(1, None), out, jobs)
    carry_out(run, simulation.SIMULATOR, jobs, as_json, "sim", show=_print_side_by_side)


def _listed(option: str, text: str, choices: Sequence[str]) -> list[str]:
    words = [word.strip().lower() for word in text.split(",")]
    if not set(words) <= set(choices):
        raise InputError(f"--{option} is {text!r}. Give one or both of: {','.join(choices)}.")
    return words


def _print_side_by_side(run: "Run", figures: "list[Figures]") -> None:

    images = {image.name: image for image in run.record.images}
    by_call: dict[str, list[tuple[float, Figures]]] = {}
    for row in figures:
        length = "" if row.msg_bytes is None else f", {row.msg_bytes:,} bytes"
        if row.median:
            by_call.setdefault(f"{row.scheme}:{row.impl} {row.operation}{length}", []).append((row.median, row))
    print(f"Simulated, at {run.record.clock_mhz} MHz. Cycles are medians on the same inputs, the fastest first.")
    for title, ways in by_call.items():
        ways.sort(key=lambda way: way[0])
        rows = [
            (
                (image := images[row.image]).settings.as_options(),
                output.number(cycles),
                f"{cycles / ways[0][0]:.2f}",
                f"{(row.stall_cycles or 0) / cycles:.1%}",
                *map(output.number, (row.stack_bytes, image.sizes.flash_bytes, image.sizes.static_ram_bytes)),
            )
            for cycles, row in ways
        ]
        print(f"\n{title}")
        output.print_table(Table(("build", "cycles", "x fastest", "stalled", "stack", "flash", "static RAM"), 1, rows))


def merge(
    shards: Annotated[list[Path], Argument(metavar="RUN...", help="Every shard that `sim --shard` made.")],
    out: o.Out = None,
    as_json: o.Json = False,
) -> None:
    """Join a campaign's shards into one run, and write its report."""
    from pqpico.campaign import merging, simulation
    from pqpico.cli.campaigning import carry_out
    from pqpico.runs.folder import Run

    carry_out(merging.merge(list(map(Run.open, shards)), out), simulation.SIMULATOR, 1, as_json, "sim")
