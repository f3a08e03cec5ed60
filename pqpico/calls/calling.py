"""The one way to make a call. Every figure that it returns has been compared with its second witness.

The first witness is the firmware, which reads its own counters and paints its stack. The second is the simulator's
observer, which watches from outside. A board has only the first.
"""

from pqpico.calls import judging
from pqpico.calls.judging import Outcome
from pqpico.catalog import Operation, Values
from pqpico.faults import CallError
from pqpico.images.image import ImageRecord
from pqpico.oracles.base import Oracle
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.target import Target, deadline_us


class WitnessError(CallError):
    """The firmware and the observer disagree about a call's cycles, cache counts or stack."""

    def __init__(self, message: str, outcome: Outcome) -> None:
        super().__init__("witness_mismatch", message)
        self.outcome = outcome


def request_of(
    operation: Operation, inputs: Values, image: ImageRecord, warm: bool = False, timeout_s: float | None = None
) -> Request:
    """The request for inputs that no campaign planned. A slow operation is always timed cold."""
    deadline = deadline_us(operation, image.settings.clock_mhz, timeout_s, msg_bytes=len(inputs.get("msg", b"")))
    return Request.placed(operation, inputs, warm and not operation.is_slow, deadline)


def make_call(
    target: Target, request: Request, case: Case | str, oracle: Oracle | None = None, *, confirm: bool = False
) -> Outcome:
    """Raises CallError if the firmware faults, the answer is wrong, or the two witnesses disagree.

    `case` has the expected answer, which is checked if an `oracle` is given. A call that has no expected answer
    gives a few words instead, which name it in an error. `confirm` repeats the call with the cache in the other
    state, to find an answer that depends on uninitialised memory.
    """
    if isinstance(case, str):
        case = Case(group="timed", name=case, operation=request.operation.name, inputs=request.inputs)
    outcome = Outcome(target.image.record, case, target.call(request))
    wrong = judging.wrong_answer(outcome, oracle) if oracle else None
    if confirm:  # before a wrong answer is reported, since this may find its cause
        target.confirm(request, outcome.call, suspect=wrong is not None)
    if wrong:
        raise CallError("wrong_answer", wrong)
    if disagreement := judging.counter_disagreement(outcome) or judging.stack_disagreement(outcome):
        raise WitnessError(disagreement, outcome)
    return outcome
