"""`bench`: the simulator's own speed. Every core runs the same image on the same inputs, one after another."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from pqpico import catalog, limits
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import CheckError
from pqpico.table import Table

if TYPE_CHECKING:
    from pqpico.protocol.messages import Request
    from pqpico.target import Target

_REAL_CHIP_HZ = 125e6
_PASSES = 4


def bench(
    runs: Annotated[
        int, Option(metavar="N", callback=o.within(limits.BENCH_RUNS), help="Signatures for each core.")
    ] = 8,
    inspection: Annotated[bool, Option("--inspection", help="Measure only what `profile` and `ct` cost.")] = False,
) -> None:
    """Measure the simulator's own speed on ML-DSA-65 signing, beside rp2040js and Renode's untimed core."""
    from pqpico.build.builder import build
    from pqpico.calls.judging import request_for
    from pqpico.calls.plan import Planner
    from pqpico.hw_validation.board import Board
    from pqpico.hw_validation.stand_ins import Rp2040js
    from pqpico.images.settings import BuildSettings
    from pqpico.runs.record import Campaign
    from pqpico.simulator.stock import StockCore
    from pqpico.simulator.target import Simulator

    implementation = catalog.select_one(catalog.load(), "ml-dsa-65:clean")
    (image,) = build([implementation], BuildSettings())
    sign, campaign = implementation.scheme.operations["sign"], Campaign(runs=runs, cache="cold")
    cases = list(Planner(implementation.scheme, campaign, seed=0).timed(sign))
    requests = [request_for(case, sign, image.record, campaign) for case in cases]
    if inspection:
        _bench_inspection(implementation, requests)
        return

    def time_calls(target: "Target", batch: "Sequence[Request]") -> tuple[int, float]:
        """Cycles by the firmware's own count, and seconds with the link and the harness included."""
        started = time.perf_counter()
        calls = [target.call(request) for request in batch]
        seconds = time.perf_counter() - started
        if any(call.outputs != cases[index % runs].expected for index, call in enumerate(calls)):
            raise CheckError("A core made a wrong signature, so its speed means nothing.")
        return sum(call.cycles or 0 for call in calls), seconds

    def best_pass(target: "Target") -> tuple[int, float]:
        """Every core compiles as it goes, so its first pass is its slowest."""
        target.load(image)
        return min((time_calls(target, requests) for _ in range(_PASSES)), key=lambda result: result[1])

    output.say(f"Signing {runs} times with {implementation} on each core, in {_PASSES} passes")
    with Simulator() as ours:
        scaling = []
        for batch in (requests, requests * 10):
            ours.load(image)
            scaling.append((time_calls(ours, batch)[1], ours.machine.console.memory_bytes()))
        fast = best_pass(ours)

        # The stock core has no UART, so it gets the signing function alone, and our count of its cycles.
        entry, call = ours.state_at_entry(
            max(zip(requests, cases, strict=True), key=lambda pair: len(pair[1].rejections or ""))[0]
        )
        stock = StockCore(ours.machine.console, image.flash())
        ceiling = min((stock.call(entry) for _ in range(_PASSES)), key=lambda result: result.seconds)
        if ceiling.status != 0 or call.witness is None or abs(ceiling.instructions - call.witness.instructions) > 2:
            raise CheckError(f"Renode's stock core did not do the same work: {ceiling}, against {call.witness}.")
    with Simulator(translate=False) as reference:
        plain = best_pass(reference)
    if plain[0] != fast[0]:
        raise CheckError(f"The reference interpreter counted {plain[0]:,} cycles, and the fast path {fast[0]:,}.")
    with Board(Rp2040js()) as peer:
        theirs = best_pass(peer)

    speeds = {
        "rp2040js": theirs,
        "pqpico, reference interpreter": plain,
        "pqpico": fast,
        "Renode's untimed core (the ceiling)": (call.cycles or 0, ceiling.seconds),
    }
    rows = [
        (
            name,
            f"{cycles:,}",
            f"{seconds:.2f}",
            f"{cycles / seconds / 1e6:,.0f}",
            f"{cycles / seconds / _REAL_CHIP_HZ:.2f}",
        )
        for name, (cycles, seconds) in speeds.items()
    ]
    output.print_table(Table(("core", "cycles", "seconds", "million cycles a second", "times a real Pico"), 1, rows))
    once, tenfold = (
        f"{seconds:.2f} s and {output.number(memory and memory / 2**20)} MiB" for seconds, memory in scaling
    )
    print(f"\nFrom a fresh boot, {runs} signatures took {once}, and {10 * runs} took {tenfold}.")
    print(f"{fast[0] / fast[1] / (theirs[0] / theirs[1]):.1f} times rp2040js")
    print()
    _bench_inspection(implementation, requests)


def _bench_inspection(implementation: catalog.Implementation, requests: "Sequence[Request]") -> None:
    from pqpico.images.settings import BuildSettings
    from pqpico.inspection.cost import costs
    from pqpico.inspection.subject import Subject
    from pqpico.simulator.target import Simulator

    output.say("Signing with the profiler, and with the constant-time checker")
    with Simulator() as simulator:
        found = costs(Subject(simulator, implementation, BuildSettings()), requests, _PASSES)
    rows = [
        (
            name,
            f"{cost.seconds:.2f}",
            f"{cost.seconds / found['an ordinary run'].seconds:.1f}",
            f"{cost.first_seconds:.2f}",
            *(output.number(memory and memory / 2**20) for memory in cost.memory_bytes),
        )
        for name, cost in found.items()
    ]
    headings = ("the calls alone", "CPU seconds", "times ordinary", "first pass", "MiB after it", "after the last")
    output.print_table(Table(headings, 1, rows))
