"""The chip as one party. Each part of the suite is an image of its own, loaded when a step needs it."""

from dataclasses import dataclass

from pqpico.calls import judging
from pqpico.catalog import Values
from pqpico.errors import CheckError
from pqpico.handshake.script import Step
from pqpico.handshake.suite import Part, Suite
from pqpico.images.image import Image, ImageRecord
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.target import Call, Target, deadline_us


@dataclass(frozen=True)
class Measured:
    step: Step
    image: ImageRecord
    call: Call
    warm: bool


@dataclass(frozen=True)
class Timing:
    warm: bool = False
    timeout_s: float | None = None


class Chip:
    def __init__(self, target: Target, suite: Suite, images: dict[Part, Image], timing: Timing) -> None:
        self._target, self._suite, self._images, self._timing = target, suite, images, timing
        self.measured: list[Measured] = []

    def perform(self, step: Step, inputs: Values) -> Values | None:
        image, operation = self._images[step.part], self._suite[step.part].scheme.operations[step.operation]
        if getattr(self._target, "image", None) != image:
            self._target.load(image)
        warm, msg_bytes = self._timing.warm and not operation.is_slow, len(inputs.get("msg", b""))
        deadline = deadline_us(operation, image.record.settings.clock_mhz, self._timing.timeout_s, msg_bytes=msg_bytes)
        call = self._target.call(Request.placed(operation, inputs, warm, deadline))

        case = Case(group="timed", name=f"as the {step.side}", operation=step.operation, inputs=inputs)
        outcome = judging.Outcome(image.record, case, call)
        if problem := judging.counter_disagreement(outcome) or judging.stack_disagreement(outcome):
            raise CheckError(problem)
        self.measured.append(Measured(step, image.record, call, warm))
        return None if call.status else call.outputs
