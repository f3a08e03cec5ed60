"""Says what is wrong with the outcome of a call, if anything is: its answer, or its figures."""

from dataclasses import dataclass

from pqpico.catalog import Operation
from pqpico.images.image import ImageRecord
from pqpico.oracles.base import Oracle
from pqpico.protocol import attached
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign
from pqpico.target import STACK_SLACK_BYTES as STACK_SLACK_BYTES
from pqpico.target import Call, deadline_us


@dataclass(frozen=True, repr=False)
class Outcome:
    image: ImageRecord
    case: Case
    call: Call

    def __repr__(self) -> str:
        return f"{self.image} {self.case.operation}, {self.case.name}"


def request_for(case: Case, operation: Operation, image: ImageRecord, campaign: Campaign) -> Request:
    """The request for a planned case. Only a timed call gets a warm-up."""
    warm = case.run > 0 and campaign.cache == "warm" and not operation.is_slow
    clock_mhz, msg_bytes = image.settings.clock_mhz, case.msg_bytes or 0
    deadline = deadline_us(operation, clock_mhz, campaign.timeout_s, case.simulated_cycles, msg_bytes)
    return Request(operation, case.inputs, warm, deadline, case.in_flash)


def weight_ms(case: Case, operation: Operation) -> float:
    """Roughly the simulator's work for a case, for estimates of the time left."""
    link_ms = 25
    return link_ms + operation.expected_ms(case.msg_bytes or 0) * (2 if case.run and not operation.is_slow else 1)


def wrong_answer(outcome: Outcome, oracle: Oracle) -> str | None:
    case, call = outcome.case, outcome.call
    if case.unlike:
        return f"{outcome}: gave the same {' and '.join(case.unlike)}." if call.outputs == case.unlike else None
    if not case.accepted:
        return f"{outcome}: accepted inputs that must be rejected." if call.status == 0 else None
    if call.status != 0:
        why = attached.explanation(case.operation, call.status)
        return f"{outcome}: failed with status {call.status} on valid inputs.{why}"
    if case.expected is None:
        right = oracle.verify(case.operation, case.key_pair | case.inputs, call.outputs)
        return None if right else f"{outcome}: the outputs are wrong, by {oracle.name}."
    for name, expected in case.expected.items():
        if (given := call.outputs[name]) != expected:
            at = next(
                (index for index, pair in enumerate(zip(given, expected, strict=False)) if pair[0] != pair[1]),
                None,
            )
            if at is None:
                return f"{outcome}: {name} has {len(given):,} bytes and should have {len(expected):,}."
            return (
                f"{outcome}: {name} is wrong from byte {at}: {given[at : at + 8].hex()}, "
                f"not {expected[at : at + 8].hex()}."
            )
    return None


def stack_disagreement(outcome: Outcome) -> str | None:
    call, witness = outcome.call, outcome.call.witness
    if call.stack_bytes is None or witness is None:
        return None
    painted = call.stack_bytes if call.painted_stack_bytes is None else call.painted_stack_bytes
    shown = f"{outcome}: the paint shows {painted:,} bytes of stack"
    if witness.stack_written_bytes not in (None, painted):
        return f"{shown}, but the simulator saw {witness.stack_written_bytes:,} written."
    if painted > witness.stack_bytes:
        return (
            f"{shown}, but the stack pointer fell by {witness.stack_bytes:,}. "
            "It wrote below its stack pointer, where an interrupt would overwrite it."
        )
    if witness.stack_bytes - call.stack_bytes > STACK_SLACK_BYTES:
        return f"{shown}, but the stack pointer fell by {witness.stack_bytes:,}."
    return None


def impossible_counts(outcome: Outcome) -> str | None:
    """Each instruction takes a cycle or more, and code in flash is fetched from it."""
    if (seen := outcome.call.witness) is None:
        return None
    is_fetched = outcome.image.settings.code != "flash" or seen.xip_accesses > 0
    is_possible = is_fetched and seen.multiplies < seen.instructions < seen.cycles * seen.cores
    return None if is_possible else f"{outcome}: {seen} is not possible."


def counter_disagreement(outcome: Outcome) -> str | None:
    for name in ("cycles", "xip_accesses", "xip_misses"):
        counted, seen = getattr(outcome.call, name), getattr(outcome.call.witness, name, None)
        if counted is not None and seen is not None and counted != seen:
            return f"{outcome}: the firmware counted {counted:,} {name}, but the simulator saw {seen:,}."
    return None
