"""Chooses the implementations that could do what a device needs."""

from collections.abc import Sequence
from typing import NamedTuple

from pqpico.analysis.statistics.costs import Cost
from pqpico.catalog import selection
from pqpico.errors import InputError, suggestion

_KINDS = {"sig": "signature", "kex": "key_agreement"}


_BOTH_PARTIES = "key_agreement"
"""This operation is the work of both parties together, so it is not one that a device needs."""


_ON_A_DEVICE = ("kem", "signature", "encryption", "key_agreement", "aead", "hash")


class Need(NamedTuple):
    """Some operations of one implementation."""

    cost: Cost
    operations: Sequence[str]


def with_operations(table: Sequence[Cost], operations: Sequence[str]) -> list[Need]:
    """Every implementation that has all these operations. If none is named, each needs all of its own."""
    if not operations:
        return [
            Need(cost, [name for name in _offered(cost) if name != _BOTH_PARTIES])
            for cost in table
            if cost.scheme.kind in _ON_A_DEVICE
        ]
    known = [name for cost in table for name in _offered(cost)]
    for name in operations:
        if name not in known:
            raise InputError(f"None of these schemes has an operation {name!r}. {suggestion(name, known)}")
    found = [Need(cost, operations) for cost in table if set(operations) <= set(_offered(cost))]
    if not found:
        raise InputError(
            f"No one scheme has {' and '.join(operations)}. For a pair, ask as in: --need sig:verify --need kem:decaps"
        )
    return found


def _offered(cost: Cost) -> list[str]:
    """The scheme's operations. Those too big for the RP2040 are included, so that they are refused with a reason."""
    return [name for name in cost.scheme.all_operations if name in cost.scheme.operations | cost.scheme.too_big]


def with_need(table: Sequence[Cost], need: str) -> list[Need]:
    """`need` is a kind or a selector, then a colon and operations. A kind alone needs all of its operations."""
    what, _, operations = need.strip().rpartition(":") if ":" in need else (need.strip(), "", "")
    kind = _KINDS.get(what.lower(), what.lower().replace("-", "_"))
    if kind in _ON_A_DEVICE:
        chosen = [cost for cost in table if cost.scheme.kind == kind]
    else:
        try:
            chosen = only(table, [what])
        except InputError as error:
            raise InputError(f"--need {need}: name a kind (kem, sig, kex, aead, hash) or schemes. {error}") from None
    if not chosen:
        raise InputError(f"--need {need}: there are no figures for a scheme of that kind.")
    return with_operations(chosen, operation_names([operations]))


def operation_names(typed: Sequence[str]) -> list[str]:
    names = (name.strip().lower().replace("-", "_") for names in typed for name in names.split(","))
    return list(dict.fromkeys(filter(None, names)))


def only(table: Sequence[Cost], selectors: Sequence[str]) -> list[Cost]:
    chosen = selection.choose_all(selectors, [(cost.scheme.name, cost.impl) for cost in table])
    return [cost for cost in table if (cost.scheme.name, cost.impl) in chosen]
