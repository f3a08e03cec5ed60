"""What the user is told when the firmware reports a fault."""

from pqpico.build.image import ImageRecord
from pqpico.build.settings import MAIN_SRAM_BYTES
from pqpico.errors import CheckError
from pqpico.protocol.messages import FaultCause, Greeting, Request
from pqpico.runs.record import Misfit
from pqpico.runs.samples import DOES_NOT_FIT


class CallError(CheckError):
    """A call that ended without a figure. `status` is its name in samples.csv."""

    def __init__(self, status: str, message: str) -> None:
        super().__init__(message)
        self.status = status


class MisfitError(CallError):
    """A call that the chip is too small for. It is a result, and no failure."""

    def __init__(self, misfit: Misfit) -> None:
        super().__init__(DOES_NOT_FIT, misfit.sentence)
        self.misfit = misfit


def out_of_sram(
    image: ImageRecord, request: Request, greeting: Greeting, overflow_bytes: int, function: str | None
) -> MisfitError:
    return MisfitError(
        Misfit(
            scheme=image.scheme,
            impl=image.impl,
            operation=request.operation.name,
            image=image.name,
            settings=image.settings,
            needed_bytes=MAIN_SRAM_BYTES + overflow_bytes,
            basis="overflow",
            stack_bytes=greeting.stack_bytes + overflow_bytes,
            function=function,
        )
    )


def explain(
    image: ImageRecord, request: Request, greeting: Greeting, function: str | None, detail: str | None
) -> CallError:
    """`function` and `detail` are what the target knows of where and why, if anything."""
    where = f" in {function}" if function else ""
    cause = FaultCause(greeting.fault_cause)
    text = {
        FaultCause.STACK_OVERFLOW: (
            f"overflowed its stack: it had {greeting.stack_bytes:,} bytes and wrote below them{where}.\n"
            "No stack figure was saved. Give it more room with --stack, or leave that option out."
        ),
        FaultCause.HEAP_EXHAUSTED: (
            f"exhausted its heap: it had {greeting.heap_bytes:,} bytes and asked for more{where}.\n"
            "Raise heap_bytes in its manifest."
        ),
        FaultCause.HARD_FAULT: f"raised a HardFault{where}" + (f": {detail}." if detail else "."),
        FaultCause.TIMEOUT: (
            f"timed out: it had not returned after {request.deadline_us / 1e6:g} s of the chip's time"
            + (f", and was{where}" if function else "")
            + ".\nIf it is only slow, allow more with --timeout."
        ),
        FaultCause.PANIC: f"called panic{where}.",
        FaultCause.EXIT: f"called exit or abort, or failed an assertion{where}.",
        FaultCause.OUT_OF_COINS: (
            f"ran out of coins: it was given {len(request.inputs.get('coins', b''))} bytes and asked for more{where}."
        ),
        FaultCause.OUTPUT_OVERRUN: "wrote past the end of an output.",
        FaultCause.INPUT_MODIFIED: "wrote to one of its inputs.",
    }[cause]
    return CallError(cause.name.lower(), f"{image} {request.operation.name} {text}")
