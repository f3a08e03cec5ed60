"""Any RP2040 firmware, in the simulator."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple, cast

from pqpico import limits, units
from pqpico.api import arguments, settings
from pqpico.api.arguments import AnyPath, Paths, Texts
from pqpico.api.breadboard import Breadboard, Voltages
from pqpico.api.failures import Judged, our_errors
from pqpico.api.profiling import ProfileFiles, saved_profile, sram_budget_bytes
from pqpico.errors import InputError
from pqpico.inspection.brief import Tool
from pqpico.inspection.findings import Leaks
from pqpico.inspection.program import ProgramInspection
from pqpico.runs.profile import Profile
from pqpico.simulator import execution
from pqpico.simulator.machine import Event, Machine

log = logging.getLogger(__name__)

Ending = Literal["breakpoint", "asleep", "cycle_limit", "error"]


class MeasuredCall(NamedTuple):
    """One call of a measured function, from its first instruction through its return."""

    symbol: str
    cycles: int
    instructions: int
    multiplies: int
    xip_accesses: int
    xip_misses: int
    xip_stall_cycles: int
    xip_clock_wait_cycles: int
    rom_instructions: int
    divisions: int
    stack_bytes: int
    own_cycles: int
    """`cycles`, without the time in which handlers or other tasks had interrupted the call."""
    core: int


@dataclass(frozen=True)
class ExecutionResult(Judged):
    file: Path
    ended: Ending
    error: str | None
    """Why the program failed, if it did: a fault, an exit status, or a use of what is not modelled."""
    cycles: int
    instructions: int
    time_us: float
    warnings: list[str]
    unmeasured: dict[str, str]
    """The functions in `measure` of which no call returned, each with the reason."""
    projection: bool
    output: bytes = field(repr=False)
    """What the program printed on UART0."""
    calls: list[MeasuredCall] = field(repr=False)
    profile: Profile | None = field(repr=False)
    against: Profile | None = field(repr=False)
    ct: Leaks | None = field(repr=False)

    @property
    def problem(self) -> str | None:
        leaked = f"Something in {self.file} depends on a secret." if self.ct and self.ct.findings else None
        return self.error or "\n".join(self.unmeasured.values()) or leaked


@our_errors()
def execute(
    file: AnyPath,
    *,
    measure: Texts = None,
    max_cycles: float | str | None = None,
    multiplier: int = 1,
    flash_wait_states: int | None = None,
    profile: bool = False,
    html: AnyPath | None = None,
    callgrind: AnyPath | None = None,
    speedscope: AnyPath | None = None,
    save: AnyPath | None = None,
    against: AnyPath | Profile | None = None,
    sram_budget: int | str = "16K",
    ct: bool = False,
    secret: Texts = None,
    declarations: Paths = None,
    wire: Texts = None,
    adc: Voltages = None,
    vcd: AnyPath | None = None,
    uart1: AnyPath | None = None,
    on_output: Callable[[bytes], object] | None = None,
    on_call: Callable[[MeasuredCall], object] | None = None,
) -> ExecutionResult:
    """Runs an ELF or UF2 file until it reaches a breakpoint, sleeps for good, fails, or has used `max_cycles`.

    `on_output` is given what the program prints, and `on_call` each measured call, as they come.
    The result does not keep what a callback was given, so that a long run needs no more memory than a short one.
    """
    if max_cycles is not None:
        max_cycles = arguments.amount("--max-cycles", max_cycles, units.parse_count, limits.MAX_CYCLES)
    model = settings.timing_model(multiplier, flash_wait_states)
    options = execution.Options(model, arguments.texts("--measure", measure), max_cycles)
    firmware = execution.Firmware.read(arguments.path("The file", file))
    firmware.addresses_of(options.measure)  # a mistyped name is reported before Renode starts
    secrets, declared = arguments.texts("--secret", secret), arguments.paths("--declarations", declarations)
    tool = _tool(
        profiles=arguments.flag("--profile", profile) or any((html, callgrind, speedscope, save, against)),
        follows_secrets=arguments.flag("--ct", ct) or bool(secrets),
    )
    if declared and not tool:
        raise InputError("--declarations needs --profile or --ct.")
    files, budget_bytes = ProfileFiles(html, callgrind, speedscope, save), sram_budget_bytes(sram_budget)
    old = saved_profile(against)
    breadboard = Breadboard(wire, adc, vcd, uart1, inputs=[firmware.path, *declared])
    inspection = ProgramInspection(tool, firmware, options.measure, declared, secrets) if tool else None

    output, calls, reports = bytearray(), list[MeasuredCall](), list[Event]()

    def keep(data: bytes) -> None:
        limits.KEPT_OUTPUT_BYTES.check("The output to keep", len(output) + len(data))
        output.extend(data)

    def printed(data: bytes) -> None:
        if data:
            (on_output or keep)(data)

    def called(figures: Event) -> None:
        (on_call or calls.append)(MeasuredCall(**figures))

    with Machine() as machine:
        if inspection:
            options = replace(options, commands=inspection.brief.commands(machine, each_call=False))
        options = replace(options, commands=[*options.commands, *breadboard.commands(machine.console.folder)])
        ran = execution.execute(machine, firmware, options, printed, log.info, reports.append, called)

    # If the program failed, that is the result, and what the inspector saw until then is dropped.
    seen = None if ran.error else inspection
    made = seen.profile(reports[0], budget_bytes, model.is_projection) if seen and tool == "profile" else None
    if made:
        files.write(made, old)
    return ExecutionResult(
        file=firmware.path,
        ended=cast(Ending, ran.ended),
        error=ran.error,
        cycles=ran.cycles,
        instructions=ran.instructions,
        time_us=ran.time_us,
        warnings=ran.warnings,
        unmeasured=ran.unmeasured,
        projection=model.is_projection,
        output=bytes(output),
        calls=calls,
        profile=made,
        against=old,
        ct=seen.leaks(reports[0]) if seen and tool == "leaks" else None,
    )


def _tool(profiles: bool, follows_secrets: bool) -> Tool | None:
    if profiles and follows_secrets:
        raise InputError("One run either makes a profile or follows secrets. Ask for one of the two.")
    return "profile" if profiles else "leaks" if follows_secrets else None
