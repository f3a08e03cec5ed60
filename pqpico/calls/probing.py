"""Builds the timing probes and the silicon suite, and runs them on any target."""

import struct
from typing import get_args

from pqpico import probes, silicon
from pqpico.build.builder import build
from pqpico.calls.calling import make_call, request_of
from pqpico.catalog.manifest import Manifest
from pqpico.catalog.model import Field, Implementation, Operation, Scheme, Values
from pqpico.errors import CheckError
from pqpico.images.elf import Elf
from pqpico.images.image import Image
from pqpico.images.settings import DEFAULT_BOARD, BuildSettings
from pqpico.runs.record import ProbeReading
from pqpico.target import Call, Target

_BASELINE = "empty"


def _operation(name: str, input_bytes: int = 0, output_bytes: int = 0) -> Operation:
    def fields(field: str, length: int) -> tuple[Field, ...]:
        return (Field(name=field, min_bytes=length, max_bytes=length),) if length else ()

    inputs, outputs = fields("words", input_bytes), fields("readings", output_bytes)
    return Operation(name=name, inputs=inputs, outputs=outputs, typical_ms=1, paper_runs=1)


# The silicon suite's programs, which share the image.
MEMCPY = _operation("memcpy", input_bytes=16)
INTERRUPT = _operation("interrupt", output_bytes=8)
RACE = _operation("race", input_bytes=28, output_bytes=16)

# As in firmware/probes/race.inc.
_BANK_STRIDE, _BANK_BYTES, _NEW_VALUE = 0x10000, 512, 55


def build_image(clock_mhz: int, pico_board: str = DEFAULT_BOARD) -> Image:
    # The harness's buffers are sized from these.
    scheme = Scheme.of_program("timing", "probes", "probe", [_operation(_BASELINE), MEMCPY, INTERRUPT, RACE])
    manifest = Manifest(files=("probes.S",), includes=("{pico-sdk}/src/rp2040/hardware_regs/include",))
    settings = BuildSettings(clock_mhz=clock_mhz, pico_board=pico_board)
    return build([Implementation(scheme, "probes", probes.FOLDER, manifest)], settings)[0]


def run_probes(target: Target) -> dict[str, ProbeReading]:
    """On a target that has a probes' image loaded. An older image gives the probes that it has."""

    def call(name: str) -> Call:
        return _call_on(target, _operation(name), {})

    def beyond(count: int | None, baseline_count: int | None) -> int | None:
        return None if count is None or baseline_count is None else count - baseline_count

    baseline, present = call(_BASELINE), _operations_of(target.image)
    calls = {name: call(name) for name in probes.table() if name in present}
    return {
        name: ProbeReading(
            cycles=beyond(item.cycles, baseline.cycles),
            xip_accesses=beyond(item.xip_accesses, baseline.xip_accesses),
            xip_misses=beyond(item.xip_misses, baseline.xip_misses),
        )
        for name, item in calls.items()
    }


def _operations_of(image: Image) -> set[str]:
    return {name.removeprefix("pq_run_") for name in Elf(image.elf).symbols if name.startswith("pq_run_")}


def _call_on(target: Target, operation: Operation, inputs: Values) -> Call:
    """One cold call of a program in the probes' image."""
    call = make_call(target, request_of(operation, inputs, target.image.record), "as a probe").call
    if call.cycles is None:
        raise CheckError(f"The probe {operation.name} was not timed.")
    return call


def run_silicon_suite(target: Target) -> dict[str, int]:
    """The cycles of each figure, on a target that has a probes' image loaded. Empty if that image has no such suite."""
    if MEMCPY.name not in _operations_of(target.image):
        return {}
    readings = {}
    for memory, table in silicon.published().memcpy.tables.items():
        loop_cycles = time_copies(target, table, size=0)
        for size, source, destination, _ in table.cells:
            cycles = time_copies(target, table, size, source, destination)
            readings[silicon.copy_name(memory, size, source, destination)] = cycles - loop_cycles
    both = _call_on(target, INTERRUPT, {}).outputs["readings"]
    readings["interrupt_next"], readings["interrupt_handler"] = struct.unpack("<2I", both)
    if RACE.name in _operations_of(target.image):
        for name, race in silicon.published().races.cases.items():
            readings |= {f"race_{name}_{part}": figure for part, figure in _run_race(target, race).items()}
    return readings


def _run_race(target: Target, race: silicon.Race) -> dict[str, int]:
    """As published, core 0's code is in SRAM2 and core 1's in SRAM3. A word of a core's own lies after its code."""
    words = [sum(1 << 4 * core for core in race.high)]
    for core, routine in enumerate(race.routines):
        own_bank = (2 + core) * _BANK_STRIDE
        code = 2 * _BANK_STRIDE + core * _BANK_BYTES // 2 if race.shares_code_bank else own_bank
        words += [get_args(silicon.Routine).index(routine), code, 0 if race.shares_data else own_bank + _BANK_BYTES - 4]
    readings = _call_on(target, RACE, {"words": struct.pack("<7I", *words)}).outputs["readings"]
    if not any(readings):  # an emulator with no core 1
        return {}
    *figures, loaded = struct.unpack("<4I", readings)
    return dict(zip(silicon.RACE_PARTS, (*figures, int(loaded == _NEW_VALUE)), strict=True))


def time_copies(
    target: Target, table: silicon.CopyTable, size: int, source_offset: int = 0, destination_offset: int = 0
) -> int:
    """The cycles of 100 calls of the boot ROM's memcpy, from the table's memory, with their loop."""
    words = struct.pack("<4I", table.address + source_offset, table.stride_bytes, size, destination_offset)
    return _call_on(target, MEMCPY, {"words": words}).cycles or 0
