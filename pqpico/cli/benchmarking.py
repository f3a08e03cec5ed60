"""`bench`."""

from statistics import median
from typing import Annotated

from typer import Option

import pqpico
from pqpico import limits
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.table import Table

_REAL_CHIP_HZ = 125e6


def bench(
    runs: Annotated[
        int, Option(metavar="N", callback=o.within(limits.BENCH_RUNS), help="Signatures for each core, or edits.")
    ] = 8,
    inspection: Annotated[bool, Option("--inspection", help="Measure only what `profile` and `ct` cost.")] = False,
    watch: Annotated[bool, Option("--watch", help="Measure only how much sooner `watch` is than `sim`.")] = False,
) -> None:
    """Measure the simulator's own speed on ML-DSA-65 signing, beside rp2040js and Renode's untimed core."""
    result = pqpico.bench(runs=runs, inspection=inspection, watch=watch)
    if result.laps:
        _print_laps(result)
        return
    if result.speeds:
        _print_speeds(result)
    rows = [
        (
            name,
            f"{cost.seconds:.2f}",
            f"{cost.seconds / result.inspection['an ordinary run'].seconds:.1f}",
            f"{cost.first_seconds:.2f}",
            *map(_mebibytes, cost.memory_bytes),
        )
        for name, cost in result.inspection.items()
    ]
    headings = ("the calls alone", "CPU seconds", "times ordinary", "first pass", "MiB after it", "after the last")
    output.print_table(Table(headings, 1, rows))


def _print_laps(result: "pqpico.BenchResult") -> None:
    rows = [
        (str(number), f"{lap.cycles:,}", f"{lap.sim_seconds:.2f}", f"{lap.watch_seconds:.2f}")
        for number, lap in enumerate(result.laps, 1)
    ]
    output.print_table(Table(("edit", "simulated cycles", "sim, seconds", "watch, seconds"), 1, rows))
    sim_seconds = median(lap.sim_seconds for lap in result.laps)
    watch_seconds = median(lap.watch_seconds for lap in result.laps)
    print(f"\nBy the medians, watch is {sim_seconds / watch_seconds:.1f} times sooner.")


def _print_speeds(result: "pqpico.BenchResult") -> None:
    rows = [
        (
            name,
            f"{speed.cycles:,}",
            f"{speed.seconds:.2f}",
            f"{speed.cycles_per_second / 1e6:,.0f}",
            f"{speed.cycles_per_second / _REAL_CHIP_HZ:.2f}",
        )
        for name, speed in result.speeds.items()
    ]
    output.print_table(Table(("core", "cycles", "seconds", "million cycles a second", "times a real Pico"), 1, rows))
    few, many = result.scaling
    once, tenfold = (f"{item.seconds:.2f} s and {_mebibytes(item.memory_bytes)} MiB" for item in (few, many))
    print(f"\nFrom a fresh boot, {few.signatures} signatures took {once}, and {many.signatures} took {tenfold}.")
    ours, theirs = (result.speeds[name].cycles_per_second for name in ("pqpico", "rp2040js"))
    print(f"{ours / theirs:.1f} times rp2040js\n")


def _mebibytes(count_bytes: int | None) -> str:
    return output.number(count_bytes and count_bytes / 2**20)
