"""The room that firmware/foreign/attached.c needs, for a scheme that has only crypto_sign and crypto_sign_open.

Signatures reach tens of kilobytes, so each copy of one could decide whether an operation fits.
"""

from dataclasses import replace

from pqpico.catalog import Operation, Scheme
from pqpico.protocol.messages import Request

_MESSAGE_NOT_FOUND = -199


def explanation(operation: str, status: int) -> str:
    """For the status that the adapter itself gives. Empty for any other."""
    if (operation, status) != ("sign", _MESSAGE_NOT_FOUND):
        return ""
    return (
        " The message is at neither end of what crypto_sign wrote. If N bytes come before it, "
        'put defines = ["PQ_MESSAGE_AT=N"] in a manifest.toml in its folder.'
    )


def widened(operation: Operation, message_bytes: int) -> Operation:
    """Signing writes the whole signed message into its output."""
    outputs = (
        field.model_copy(update={"max_bytes": (field.max_bytes or 0) + message_bytes}) if field.name == "sig" else field
        for field in operation.outputs
    )
    return operation.model_copy(update={"outputs": tuple(outputs)})


def as_sent(request: Request, is_alone: bool) -> Request:
    """An image that only verifies gets the signature in flash. The adapter copies it before the timed step."""
    in_flash = ("sig",) if is_alone and request.operation.input("sig") else ()
    operation = widened(request.operation, len(request.inputs.get("msg", b"")))
    return replace(request, operation=operation, in_flash=(*request.in_flash, *in_flash))


def in_sram(operation: Operation, message_bytes: int, is_alone: bool) -> Operation:
    """The operation with the fields that `as_sent` leaves in SRAM, at their largest."""
    inputs = tuple(field for field in operation.inputs if not (is_alone and field.name == "sig"))
    return widened(operation, message_bytes).model_copy(update={"inputs": inputs})


def heap_bytes(scheme: Scheme, message_bytes: int) -> int:
    """For the signed message that verification reads, and the opened one."""
    if "verify" not in scheme.operations:
        return 0
    signed_bytes = message_bytes + (scheme.all_operations["sign"].outputs[0].max_bytes or 0)
    opened_bytes = signed_bytes if "sign" in scheme.operations else message_bytes
    return sum(-(-size // 8) * 8 for size in (signed_bytes, opened_bytes))
