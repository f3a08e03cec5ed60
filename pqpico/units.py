"""Sizes and times as people type them. K is 1,024."""

import re
from decimal import Decimal

from pqpico.errors import InputError

_BYTES = {"": 1, "b": 1, "k": 1024, "kb": 1024, "kib": 1024, "m": 1024**2, "mb": 1024**2, "mib": 1024**2}
_SECONDS = {"": 1, "s": 1, "ms": 1e-3, "us": 1e-6, "µs": 1e-6, "min": 60}


def parse_bytes(text: str) -> int:
    return round(_parse(text, _BYTES, "a size, such as 65536, 64K or 64 KiB"))


def parse_seconds(text: str) -> float:
    return _parse(text, _SECONDS, "a time, such as 2s, 100ms or 5min")


def parse_count(text: str) -> int:
    """As 125000000, 125,000,000 or 1.25e8."""
    plain = text.strip().replace(",", "").replace("_", "")
    if not re.fullmatch(r"\d{1,18}|\d(\.\d+)?[eE]\+?(1[0-7]|\d)", plain) or not (count := int(Decimal(plain))):
        raise InputError(f"{text!r} is not a count greater than zero, such as 125000000 or 1.25e8.")
    return count


def _parse(text: str, units: dict[str, float] | dict[str, int], expected: str) -> float:
    match = re.fullmatch(r"(\d{1,3}(?:,\d{3})+|\d+(?:_\d+)*(?:\.\d+)?|\.\d+)\s*(\D*)", text.strip().lower())
    if not match or match[2] not in units:
        raise InputError(f"{text!r} is not {expected}.")
    return float(match[1].replace(",", "")) * units[match[2]]
