"""How much of a call goes in hashing, and in the primitives that pqpico supplied."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from pqpico.calls.calling import make_call
from pqpico.images.substitutes import SUBSTITUTES
from pqpico.inspection.brief import Brief, contexts_of
from pqpico.inspection.symbols import Symbols
from pqpico.protocol.messages import Request
from pqpico.runs.profile import Context
from pqpico.simulator.target import Simulator

_STEP = (
    r"init|start|absorb|inject|update|blocks|flip|final|finalize|finish|digest|squeeze|extract|process_block|compress"
)
_HASHING = (
    r"\w*[Kk]eccak\w*"
    rf"|(\w+_)?(c?shake|sha3|sha2|sha(224|256|384|512))_?(128|224|256|384|512)?(x4)?(_inc)?(_({_STEP})\w*)?"
    r"|(\w+_)?aes(128|192|256)_(ecb|ctr)(_keyexp)?(_publicinputs)?"
)
"""What pqm4 counts as hashing: SHA-2, SHA-3 and AES. A name must end as a primitive's does, so that a scheme named
for its hash is not taken for one."""


@dataclass
class Shares:
    """Percentages of a call's cycles, callees included."""

    hashing: float | None = None
    """None if no function that ran has the name of a hash."""
    substitutes: dict[str, float] = field(default_factory=dict)


@contextmanager
def watched(simulator: Simulator, request: Request) -> Iterator[Shares]:
    """Profiles the call that is made inside it, which changes none of its counts, and then fills in the shares."""
    simulator.flash_for(request)  # first, since that resets the chip
    symbols, machine, shares = Symbols(simulator.elf), simulator.machine, Shares()
    brief = Brief("profile", symbols, [symbols.elf.symbols[f"pq_run_{request.operation.name}"] & ~1])
    machine.console.run("pause", *brief.commands(machine, each_call=True), "start")
    try:
        yield shares
    finally:
        machine.console.run("pause", "cpu StopInspecting", "start")
    reports = [event for event in machine.events if "contexts" in event]
    linked = [item for item in SUBSTITUTES if item.name in simulator.image.record.substitutes]
    # Deep recursion makes more chains of calls than the profiler keeps. A function is then known only by its name.
    if reports and (not reports[-1]["lost_callers"] or all(item.inner for item in linked)):
        contexts = contexts_of(reports[-1], symbols)
        shares.hashing = _percent(contexts, _HASHING) or None
        shares.substitutes = {item.name: _percent(contexts, item.pattern) for item in linked}


def of_repeated_call(simulator: Simulator, request: Request) -> Shares:
    with watched(simulator, request) as shares:
        make_call(simulator, request, "under the profiler")
    return shares


def _percent(contexts: Sequence[Context], pattern: str) -> float:
    inside: list[bool] = []
    for context in contexts:
        name = re.split(r"[.@]", context.function)[0]  # a clone goes by its original's name
        inside.append((context.parent >= 0 and inside[context.parent]) or bool(re.fullmatch(pattern, name)))
    cycles = sum(context.cycles for context, counts in zip(contexts, inside, strict=True) if counts)
    return 100 * cycles / sum(context.cycles for context in contexts)
