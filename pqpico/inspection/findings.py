"""What depended on a secret, by source line, from the core's counts by instruction."""

import re
from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from pqpico.catalog.model import Frozen
from pqpico.errors import InputError
from pqpico.inspection.brief import Mark, contexts_of
from pqpico.inspection.debug_info import DebugInfo, Place
from pqpico.inspection.declarations import Declarations, Marking, Public, names_function
from pqpico.runs.profile import chain_of
from pqpico.simulator.machine import Event

Kind = Literal["branch", "flash_address", "sram_address", "other_address", "division"]
"""In the order of Leak, in renode/inspection/Secrecy.cs."""

MEANINGS: dict[Kind, str] = {
    "branch": "a branch depends on a secret",
    "flash_address": "an address in flash depends on a secret, and the cache makes that a timing leak",
    "sram_address": "an address in SRAM depends on a secret: a timing leak with a data cache, not on the RP2040",
    "other_address": "an address in ROM or in a peripheral depends on a secret",
    "division": "a secret is divided: in fixed time by the RP2040's divider, but by libgcc's loop on most other chips",
}

# The compiler's, the C library's, the SDK's and the ROM's helpers. A leak in one is its caller's to mend.
_HELPER_NAME = re.compile(
    r"__(aeabi_|gnu_|wrap_|real_|fix|float|check_nan|[a-z]+[sd][if][234]$)"
    r"|(mem|str)(n?cmp|n?cpy|set|move|chr|n?len)$|div(mod)?_[su]\d\d|.* \(boot ROM\)$"
)


class Finding(Frozen):
    kind: Kind
    timing_leak: bool
    """Whether it changes the time on the RP2040 itself."""
    function: str
    file: str
    line: int
    source: str
    helper: str | None
    """The library routine that the line calls, if that is where the secret shows."""
    addresses: list[int]
    count: int
    call_chain: list[Place]
    """One way that it was reached, innermost first, with inlined calls."""
    reason: str | None
    """Why it is public by design, if that is declared."""


class Leaks(Frozen):
    findings: list[Finding]
    public_by_design: list[Finding]
    made_public: list[str]
    """The reasons of the declarations that made data public during the calls."""
    secret_instructions: int
    warnings: list[str]


def leaks_of(
    reports: Sequence[Event], debug: DebugInfo, declarations: Declarations, marks: Sequence[tuple[Marking | None, Mark]]
) -> Leaks:
    """`marks` are those of the brief, each with the declaration that it came from."""
    events = [
        (get_args(Kind)[leak - 1], count, [pc, *(item.caller for item in chain_of(contexts, context - 1)[:-1])])
        for report in reports
        for contexts in [contexts_of(report, debug.symbols)]
        for context, pc, leak, count in report["leaks"]
    ]
    places = debug.places({address for _, _, addresses in events for address in addresses})
    merged: dict[object, Finding] = {}
    for kind, count, addresses in events:
        reason = next((item.reason for item in declarations.public if _covers(item, kind, places[addresses[0]])), None)
        found = _finding(kind, count, addresses[0], [place for at in addresses for place in places[at]], reason)
        key = (kind, found.function, found.file, found.line or addresses[0], found.helper, reason)
        if earlier := merged.get(key):
            together = sorted({*earlier.addresses, *found.addresses})
            found = earlier.model_copy(update={"count": earlier.count + count, "addresses": together})
        merged[key] = found
    ordered = sorted(merged.values(), key=lambda item: (not item.timing_leak, item.file, item.line, item.addresses))

    applied = _applied(reports, marks)
    unused = (item for item in (*declarations.secret, *declarations.public) if item.function and item not in applied)
    return Leaks(
        findings=[item for item in ordered if item.reason is None],
        public_by_design=[item for item in ordered if item.reason is not None],
        made_public=list(dict.fromkeys(item.reason for item in applied if isinstance(item, Public))),
        secret_instructions=sum(report["secret_instructions"] for report in reports),
        warnings=[
            f"The declaration about {item.function} never applied: it was not called, or was inlined."
            for item in unused
        ],
    )


def _applied(reports: Sequence[Event], marks: Sequence[tuple[Marking | None, Mark]]) -> list[Marking]:
    applied = []
    for report in reports:
        for (marking, mark), (times, astray) in zip(marks, report["marks"], strict=True):
            if astray:
                what = " and ".join(marking.data) if marking else "An input"
                where = (marking and marking.function) or f"{mark.address:#x}"
                raise InputError(f"{what}, as declared for {where}, does not lie in SRAM or flash. Check the register.")
            applied += [marking] if marking and times else []
    return applied


def _finding(kind: Kind, count: int, address: int, chain: list[Place], reason: str | None) -> Finding:
    depth = next((depth for depth, place in enumerate(chain) if not _HELPER_NAME.match(place.function)), 0)
    return Finding(
        kind=kind,
        timing_leak=kind in ("branch", "flash_address"),
        **chain[depth].model_dump(),
        helper=chain[0].function if depth else None,
        addresses=[address],
        count=count,
        call_chain=chain,
        reason=reason,
    )


def _covers(declared: Public, kind: Kind, inlined: Iterable[Place]) -> bool:
    """A declaration covers a function's own instructions and what was inlined into it, never its callees."""
    functions = declared.branches_in if kind == "branch" else declared.addresses_in if "address" in kind else ()
    lines = ["".join(text.split()) for text in declared.lines] or [""]
    return any(
        names_function(functions, place.function) and any(text in "".join(place.source.split()) for text in lines)
        for place in inlined
    )
