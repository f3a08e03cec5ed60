"""Runs one case on a target, and says what is wrong with the outcome, if anything is."""

from dataclasses import dataclass

from pqpico.build.image import ImageRecord
from pqpico.catalog import Operation
from pqpico.oracles.base import Oracle
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign
from pqpico.target import Call, deadline_us

STACK_SLACK_BYTES = 64
"""Paint shows the lowest word written. A frame may reserve a few words below it, for alignment or a path not taken."""


@dataclass(frozen=True, repr=False)
class Outcome:
    image: ImageRecord
    case: Case
    call: Call

    def __repr__(self) -> str:
        return f"{self.image} {self.case.operation}, {self.case.name}"


def request_for(case: Case, operation: Operation, image: ImageRecord, campaign: Campaign) -> Request:
    """Only a timed call is worth a warm-up."""
    warm = case.group == "timed" and campaign.cache == "warm" and not operation.is_slow
    return Request(
        operation,
        case.inputs,
        warm,
        deadline_us(operation, image.settings.clock_mhz, campaign.timeout_s, case.simulated_cycles),
    )


def weight_ms(case: Case, operation: Operation) -> float:
    """Roughly the simulator's work for a case, for estimates of the time left."""
    link_ms = 25
    return link_ms + operation.typical_ms * (2 if case.group == "timed" else 1)


def wrong_answer(outcome: Outcome, oracle: Oracle) -> str | None:
    case, call = outcome.case, outcome.call
    if not case.accepted:
        return f"{outcome}: accepted inputs that must be rejected." if call.status == 0 else None
    if call.status != 0:
        return f"{outcome}: failed with status {call.status} on valid inputs."
    if case.expected is None:
        right = oracle.verify(case.operation, case.key_pair | case.inputs, call.outputs)
        return None if right else f"{outcome}: {oracle.name} finds the outputs wrong."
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
    painted, witness = outcome.call.stack_bytes, outcome.call.witness
    if painted is None or witness is None or 0 <= witness.stack_bytes - painted <= STACK_SLACK_BYTES:
        return None
    return (
        f"{outcome}: the paint shows {painted:,} bytes of stack, but the stack pointer fell by {witness.stack_bytes:,}."
    )


def counter_disagreement(outcome: Outcome) -> str | None:
    for name in ("cycles", "xip_accesses", "xip_misses"):
        counted, seen = getattr(outcome.call, name), getattr(outcome.call.witness, name, None)
        if counted is not None and seen is not None and counted != seen:
            return f"{outcome}: the firmware counted {counted:,} {name}, but the simulator saw {seen:,}."
    return None
