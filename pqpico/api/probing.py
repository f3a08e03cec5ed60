"""The simulator's timing, held against the manuals and against published silicon."""

from dataclasses import dataclass

from pqpico import probes, silicon
from pqpico.api import settings
from pqpico.api.failures import Judged, our_errors
from pqpico.calls import probing
from pqpico.simulator.target import Simulator


@dataclass(frozen=True)
class ProbeResult(Judged):
    verdicts: list[probes.Verdict]

    @property
    def problem(self) -> str | None:
        broken = ", ".join(verdict.probe for verdict in self.verdicts if verdict.outcome != "holds")
        return f"The model departs from the manuals or from published silicon in: {broken}." if broken else None


@our_errors()
def probe(*, multiplier: int = 1, flash_wait_states: int | None = None) -> ProbeResult:
    """Runs the timing probes in the simulator. For the RP2040 itself, it also repeats the published measurements."""
    model, image = settings.timing_model(multiplier, flash_wait_states), probing.build_image(clock_mhz=125)
    with Simulator(model) as simulator:
        simulator.load(image)
        verdicts = probes.judge(probing.run_probes(simulator), model)
        if not model.is_projection:
            verdicts += silicon.judge(probing.run_silicon_suite(simulator))
    return ProbeResult(verdicts)
