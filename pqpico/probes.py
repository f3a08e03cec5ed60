"""The timing probes: small programs that each isolate one rule, and what the manuals say they cost."""

import functools
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pqpico import resources
from pqpico.build.builder import build
from pqpico.build.image import Image
from pqpico.build.settings import BuildSettings
from pqpico.catalog.manifest import Manifest
from pqpico.catalog.model import Frozen, Implementation, Operation, Scheme
from pqpico.errors import CheckError
from pqpico.protocol.messages import Request
from pqpico.runs.record import ProbeReading
from pqpico.simulator import timing
from pqpico.simulator.timing import TimingModel
from pqpico.target import Target, deadline_us

REPEATS = 100

_FOLDER = resources.FIRMWARE / "probes"
_BASELINE = "empty"


class Probe(Frozen):
    """An entry of firmware/probes/probes.toml."""

    rule: str
    each: int
    once: int = 0
    multiplies: int = 0
    accesses: int = 0
    misses: int | dict[str, tuple[int, int]] = 0

    def cycles(self, misses: int, model: TimingModel) -> int:
        return (
            REPEATS * self.each + self.once + self.multiplies * (model.multiply_cycles - 1) + misses * model.miss_cycles
        )

    def allows_misses(self, misses: int, model: TimingModel) -> bool:
        if model.flash_wait_states is not None:
            return misses == self.accesses
        least, most = (self.misses, self.misses) if isinstance(self.misses, int) else self.misses[model.replacement]
        return least <= misses <= most


@dataclass(frozen=True)
class Verdict:
    probe: str
    rule: str
    cycles: int
    expected_cycles: int | None
    """Under the model, for the misses that were counted. None if they were not."""
    xip_accesses: int | None
    xip_misses: int | None
    outcome: str
    """`holds`; `open`, if other values of the open parameters explain it; `contradicted`; or `unknown`."""


@functools.cache
def table() -> dict[str, Probe]:
    return {name: Probe(**entry) for name, entry in tomllib.loads((_FOLDER / "probes.toml").read_text()).items()}


def build_image(clock_mhz: int) -> Image:
    scheme = Scheme(
        name="timing",
        family="probes",
        kind="probe",
        standard="",
        oracle="",
        nist_level=None,
        nistkat_sha256=None,
        operations={_BASELINE: _operation(_BASELINE)},
    )
    manifest = Manifest(files=("probes.S",), includes=("{pico-sdk}/src/rp2040/hardware_regs/include",))
    return build([Implementation(scheme, "probes", _FOLDER, manifest)], BuildSettings(clock_mhz=clock_mhz))[0]


def run(target: Target) -> dict[str, ProbeReading]:
    """On a target that has the probes' image loaded."""

    def call(name: str) -> ProbeReading:
        operation = _operation(name)
        result = target.call(Request(operation, {}, warm=False, deadline_us=deadline_us(operation, 125)))
        if result.cycles is None:
            raise CheckError(f"The probe {name} was not timed.")
        return ProbeReading(cycles=result.cycles, xip_accesses=result.xip_accesses, xip_misses=result.xip_misses)

    baseline = call(_BASELINE).cycles
    readings = {name: call(name) for name in table()}
    return {name: item.model_copy(update={"cycles": item.cycles - baseline}) for name, item in readings.items()}


def judge(readings: Mapping[str, ProbeReading], model: TimingModel) -> list[Verdict]:
    low, high = timing.allowed("miss_overhead_cycles")
    others = [
        model.but(miss_overhead_cycles=overhead, replacement=policy)
        for overhead in range(low, high + 1)
        for policy in timing.allowed("replacement")
    ]
    return [_verdict(name, probe, readings[name], model, others) for name, probe in table().items() if name in readings]


def _verdict(
    name: str, probe: Probe, reading: ProbeReading, model: TimingModel, others: Sequence[TimingModel]
) -> Verdict:
    misses = reading.xip_misses if probe.accesses else reading.xip_misses or 0

    def fits(candidate: TimingModel) -> bool:
        return (
            misses is not None
            and reading.xip_accesses in (probe.accesses, None)
            and probe.allows_misses(misses, candidate)
            and reading.cycles == probe.cycles(misses, candidate)
        )

    outcome = (
        "unknown"
        if misses is None
        else "holds"
        if fits(model)
        else "open"
        if any(map(fits, others))
        else "contradicted"
    )
    expected = None if misses is None else probe.cycles(misses, model)
    return Verdict(name, probe.rule, reading.cycles, expected, reading.xip_accesses, reading.xip_misses, outcome)


def _operation(name: str) -> Operation:
    return Operation(name=name, inputs=(), outputs=(), typical_ms=1, paper_runs=1)
