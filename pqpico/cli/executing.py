"""`exec` and `probe`."""

import codecs
import sys
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from pqpico import limits, units
from pqpico.cli import inspection_output as shown
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import CheckError, InputError
from pqpico.spool import Spool
from pqpico.table import Table

if TYPE_CHECKING:
    from pqpico.inspection.brief import Tool
    from pqpico.probes import Verdict
    from pqpico.simulator.machine import Event

_COLUMNS = ("cycles", "instructions", "stack_bytes", "xip_misses")
_ENDINGS = {
    "breakpoint": "at a breakpoint",
    "asleep": "asleep for good",
    "cycle_limit": "at --max-cycles",
    "error": "early",
}


def execute(
    context: Context,
    file: Annotated[Path, Argument(metavar="FILE", help="An ELF or UF2 file for the RP2040.")],
    measure: Annotated[
        list[str] | None,
        Option(metavar="SYMBOL", help="Measure each call of this function; may be repeated."),
    ] = None,
    max_cycles: Annotated[str | None, Option(metavar="N", help="Stop after this many cycles, such as 5e8.")] = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    as_json: o.Json = False,
    *,
    profile: Annotated[bool, Option("--profile", help="Profile the measured functions, or else main.")] = False,
    top: shown.Top = shown.TOP_ROWS,
    annotate: shown.Annotate = None,
    html: shown.Html = None,
    callgrind: shown.Callgrind = None,
    speedscope: shown.Speedscope = None,
    save: shown.Save = None,
    against: Annotated[Path | None, Option(metavar="FILE", help="Show the difference from a saved profile.")] = None,
    sram_budget: shown.SramBudget = shown.SRAM_BUDGET,
    ct: Annotated[bool, Option("--ct", help="Find what depends on the secrets that --declarations marks.")] = False,
    secret: Annotated[
        list[str] | None,
        Option(metavar="DATA", help="As --ct, for a variable or an argument such as sign:r1[0:32]; may be repeated."),
    ] = None,
    declarations: shown.DeclarationFiles = None,
) -> None:
    """Run any RP2040 firmware until a breakpoint, and show what it prints on UART0."""
    from pqpico.inspection.program import ProgramInspection
    from pqpico.runs.profile import Profile
    from pqpico.simulator import execution
    from pqpico.simulator.machine import Machine

    limit = None if max_cycles is None else o.amount("--max-cycles", max_cycles, units.parse_count, limits.MAX_CYCLES)
    options = execution.Options(o.timing_model(multiplier, flash_wait_states), measure or (), limit)
    firmware = execution.Firmware.read(file)
    firmware.addresses_of(options.measure)  # a mistyped name is reported before Renode starts
    profiles = any((profile, annotate, html, callgrind, speedscope, save, against))
    checks = ct or bool(secret)
    if profiles and checks:
        raise InputError("One run either makes a profile or follows secrets. Ask for one of the two.")
    if declarations and not (profiles or checks):
        raise InputError("--declarations needs --profile or --ct.")
    files, budget_bytes = shown.Files(html, callgrind, speedscope, save), shown.budget_bytes(sram_budget)
    old = Profile.read(against) if against else None
    inspection = None
    if profiles or checks:
        tool: Tool = "profile" if profiles else "leaks"
        inspection = ProgramInspection(tool, firmware, options.measure, declarations or (), secret or ())
    calls, printed = context.with_resource(Spool()), context.with_resource(Spool(batch=16))
    decoder, printed_bytes = codecs.getincrementaldecoder("utf-8")("replace"), 0
    reports: list[Event] = []
    stream = sys.stderr.buffer if as_json else sys.stdout.buffer

    def show(data: bytes) -> None:
        nonlocal printed_bytes
        stream.write(data)
        stream.flush()
        if as_json and data:
            printed_bytes = limits.KEPT_OUTPUT_BYTES.check("The output to keep for --json", printed_bytes + len(data))
            printed.append(decoder.decode(data))

    def called(call: execution.Call) -> None:
        calls.append(call if as_json else (call["symbol"], *(f"{call[column]:,}" for column in _COLUMNS)))

    with Machine() as machine:
        if inspection:
            options = replace(options, commands=inspection.brief.commands(machine, each_call=False))
        result = execution.execute(machine, firmware, options, show, output.say, reports.append, called)

    # A program that failed is reported as that, whatever had been seen inside it by then.
    seen = inspection if not result.error else None
    made = seen.profile(reports[0], budget_bytes, options.model.is_projection) if seen and profiles else None
    leaks = seen.leaks(reports[0]) if seen and checks else None
    if made:
        files.write(made, old)

    if as_json:
        about: dict[str, object] = {"source": "simulated", "projection": options.model.is_projection}
        about |= {"profile": shown.profile_json(made, old)} if made else {}
        about |= {"ct": leaks.model_dump(mode="json")} if leaks else {}
        printed.append(decoder.decode(b"", final=True))
        output.print_long_json(asdict(result) | about, lists={"calls": calls}, texts={"output": printed})
    elif made:
        shown.print_profile(made, old, top, annotate or ())
    elif leaks:
        print(f"{file}: {shown.count_of(leaks)} ({leaks.secret_instructions:,} simulated instructions on secrets)")
        shown.print_leaks(leaks)
    elif calls:
        output.print_table(Table(("symbol", *_COLUMNS), 1, calls))
    output.say(
        f"Stopped {_ENDINGS[result.ended]}, after {result.cycles:,} simulated cycles ({result.time_us / 1000:,.3f} ms)."
    )
    if result.error:
        raise CheckError(result.error)
    if result.unmeasured:
        raise CheckError("\n".join(result.unmeasured.values()))
    if leaks and leaks.findings:
        raise CheckError(f"Something in {file} depends on a secret.")


def probe(multiplier: o.Multiplier = 1, flash_wait_states: o.FlashWaitStates = None, as_json: o.Json = False) -> None:
    """Run the timing probes in the simulator, against the manuals' counts and published silicon."""
    from pqpico import probes, silicon
    from pqpico.calls import probing
    from pqpico.simulator.target import Simulator

    model, image = o.timing_model(multiplier, flash_wait_states), probing.build_image(clock_mhz=125)
    with Simulator(model) as simulator:
        simulator.load(image)
        verdicts = probes.judge(probing.run_probes(simulator), model)
        if not model.is_projection:
            verdicts += silicon.judge(probing.run_silicon_suite(simulator))
    output.print_json(list(map(asdict, verdicts))) if as_json else print_verdicts(verdicts)
    if broken := [verdict.probe for verdict in verdicts if verdict.outcome != "holds"]:
        raise CheckError(f"The model departs from the manuals or from published silicon in: {', '.join(broken)}.")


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
    output.print_table(Table(("probe", "rule", "outcome", "cycles", "expected", "accesses", "misses"), 3, rows))
