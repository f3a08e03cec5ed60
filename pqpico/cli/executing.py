"""`exec` and `probe`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pqpico import units
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import CheckError

if TYPE_CHECKING:
    from pqpico.probes import Verdict

_ENDINGS = {
    "breakpoint": "at a breakpoint",
    "asleep": "asleep for good",
    "cycle_limit": "at --max-cycles",
    "error": "early",
}


def execute(
    file: Annotated[Path, Argument(metavar="FILE", help="An ELF or UF2 file for the RP2040.")],
    measure: Annotated[
        list[str] | None,
        Option(metavar="SYMBOL", help="Measure each call of this function; may be repeated."),
    ] = None,
    max_cycles: Annotated[str | None, Option(metavar="N", help="Stop after this many cycles, such as 5e8.")] = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    as_json: o.Json = False,
) -> None:
    """Run any RP2040 firmware until a breakpoint, and show what it prints on UART0."""
    from pqpico.simulator import execution
    from pqpico.simulator.machine import Machine

    limit = None if max_cycles is None else units.parse_count(max_cycles)
    options = execution.Options(o.timing_model(multiplier, flash_wait_states), measure or (), limit)
    firmware = execution.Firmware.read(file)
    firmware.addresses_of(options.measure)  # a mistyped name is reported before Renode starts
    printed = bytearray()
    stream = sys.stderr.buffer if as_json else sys.stdout.buffer

    def show(data: bytes) -> None:
        stream.write(data)
        stream.flush()
        printed.extend(data if as_json else b"")

    with Machine() as machine:
        result = execution.execute(machine, firmware, options, show, output.say)

    if as_json:
        about = {"source": "simulated", "projection": options.model.is_projection}
        output.print_json(asdict(result) | {"output": printed.decode(errors="replace")} | about)
    elif result.calls:
        columns = ("cycles", "instructions", "stack_bytes", "xip_misses")
        rows = [(str(call["symbol"]), *(f"{call[column]:,}" for column in columns)) for call in result.calls]
        output.print_table(("symbol", *columns), rows, text_columns=1)
    output.say(
        f"Stopped {_ENDINGS[result.ended]}, after {result.cycles:,} simulated cycles ({result.time_us / 1000:,.3f} ms)."
    )
    if result.error:
        raise CheckError(result.error)


def probe(multiplier: o.Multiplier = 1, flash_wait_states: o.FlashWaitStates = None, as_json: o.Json = False) -> None:
    """Run the timing probes in the simulator, against the counts that the manuals give."""
    from pqpico import probes
    from pqpico.simulator.target import Simulator

    model, image = o.timing_model(multiplier, flash_wait_states), probes.build_image(clock_mhz=125)
    with Simulator(model) as simulator:
        simulator.load(image)
        verdicts = probes.judge(probes.run(simulator), model)
    output.print_json(list(map(asdict, verdicts))) if as_json else print_verdicts(verdicts)
    if broken := [verdict.probe for verdict in verdicts if verdict.outcome != "holds"]:
        raise CheckError(f"The model departs from the manuals in: {', '.join(broken)}.")


def print_verdicts(verdicts: "list[Verdict]") -> None:
    rows = [
        (
            item.probe,
            item.rule,
            item.outcome,
            *map(output.number, (item.cycles, item.expected_cycles, item.xip_accesses, item.xip_misses)),
        )
        for item in verdicts
    ]
    output.print_table(("probe", "rule", "outcome", "cycles", "expected", "accesses", "misses"), rows, text_columns=3)
