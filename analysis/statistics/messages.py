"""An operation's time for a message of any length, from the lengths that were measured."""

from pqpico.analysis.statistics.costs import Cost, OperationCost
from pqpico.analysis.statistics.timings import Timing
from pqpico.catalog import Scheme

_SIGNING_PASSES = {"sphincs": 2, "slh-dsa": 2}
"""These hash the message once for its randomiser and once for its digest (FIPS 205, algorithm 19). Others do once."""

_LEAST_SPAN_BYTES = 64 * 1024
"""Hash-based verification varies with its input. Between lengths closer than this, that could hide the slope."""


def takes_any_length(scheme: Scheme, operation: str) -> bool:
    """Whether the time grows with the message. RSA encryption's does not: any length makes one block."""
    field = scheme.all_operations[operation].message
    return scheme.kind != "encryption" and field is not None and field.min_bytes != field.max_bytes


def takes_a_digest(cost: Cost) -> bool:
    """Whether the scheme signs a digest, so that its caller must hash the message, as with ECDSA."""
    fields = (operation.input("msg") for operation in cost.scheme.operations.values())
    return cost.scheme.kind == "signature" and any(field and field.min_bytes == field.max_bytes for field in fields)


def cycles_a_byte(cost: Cost, operation: str, multiplier: int) -> float | None:
    """The slope from the shortest message that was timed to the longest.

    Signing varies too much to show a slope, so it is given verification's, once for each pass over the message."""
    is_signature = cost.scheme.kind == "signature"
    if is_signature and operation == "sign":
        passes = next((n for name, n in _SIGNING_PASSES.items() if cost.scheme.name.startswith(name)), 1)
        return (slope := cycles_a_byte(cost, "verify", multiplier)) and slope * passes
    sizes = [item for item in cost.sizes_of(operation) if multiplier in item.timings]
    more_bytes = (sizes[-1].figures.msg_bytes or 0) - (sizes[0].figures.msg_bytes or 0) if sizes else 0
    if more_bytes < (_LEAST_SPAN_BYTES if is_signature else 1):
        return None
    more_cycles = sizes[-1].timings[multiplier].mean - sizes[0].timings[multiplier].mean
    return more_cycles / more_bytes if more_cycles > 0 else None


def nearest(cost: Cost, operation: str, msg_bytes: int) -> OperationCost:
    return min(cost.sizes_of(operation), key=lambda item: abs((item.figures.msg_bytes or 0) - msg_bytes))


def timing_for(cost: Cost, operation: str, msg_bytes: int, multiplier: int) -> Timing | None:
    """None if that length was not timed, and the others give no slope."""
    item = nearest(cost, operation, msg_bytes)
    timing, more_bytes = item.timings.get(multiplier), msg_bytes - (item.figures.msg_bytes or 0)
    if timing is None or not more_bytes:
        return timing
    if (slope := cycles_a_byte(cost, operation, multiplier)) is None:
        return None
    return timing.plus(slope * more_bytes, f"projected from {item.figures.msg_bytes:,} bytes")
