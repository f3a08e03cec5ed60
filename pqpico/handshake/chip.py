"""The chip as one party. Each part of the suite is an image of its own, loaded when a step needs it."""

from dataclasses import dataclass

from pqpico.calls.calling import make_call, request_of
from pqpico.catalog import Values
from pqpico.handshake.script import Step
from pqpico.handshake.suite import Part, Suite
from pqpico.images.image import Image, ImageRecord
from pqpico.target import Call, Target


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
        request = request_of(operation, inputs, image.record, self._timing.warm, self._timing.timeout_s)
        call = make_call(self._target, request, f"as the {step.side}").call
        self.measured.append(Measured(step, image.record, call, request.warm))
        return None if call.status else call.outputs
