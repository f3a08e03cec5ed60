"""Which functions are worth moving from flash to SRAM."""

from collections import Counter
from collections.abc import Sequence

from pqpico.runs.profile import Candidate, Context, Function, Misses

_VENEER_CYCLES = 9
"""BL cannot reach between flash and SRAM, so the linker adds PUSH, LDR, MOV, POP and BX: 2 + 2 + 1 + 2 + 2."""

_LEAST_SHARE = 0.0005
"""A gain below this share of the call is lost in what the move does to the layout of the rest."""


def choose(
    movable: Sequence[Function],
    functions: Sequence[Function],
    contexts: Sequence[Context],
    misses: Sequence[Misses],
    budget_bytes: int,
) -> list[Candidate]:
    """Chooses greedily, by the cycles gained for each byte of SRAM.

    A function's gain is the stalls on its own code, less the cost of the linker's veneers for calls to and from it.

    It cannot foresee the room that a move makes in the cache, nor the new layout. Only a rerun shows the real gain.
    """
    stalls: Counter[str] = Counter()
    for item in misses:
        stalls[item.symbol] += item.stall_cycles
    calls: dict[str, Counter[str]] = {function.name: Counter() for function in functions}
    for context in contexts:
        if context.parent >= 0:
            caller = contexts[context.parent].function
            calls[caller][context.function] += context.calls
            calls[context.function][caller] += context.calls
    in_sram = {function.name for function in functions if function.memory == "sram"}
    least_cycles = _LEAST_SHARE * sum(function.self_cycles for function in functions)

    def gain(function: Function) -> int:
        crossings = sum(-count if other in in_sram else count for other, count in calls[function.name].items())
        return stalls[function.name] - _VENEER_CYCLES * max(0, crossings)

    chosen: list[Candidate] = []
    while fitting := [
        function
        for function in movable
        if function.memory == "flash" and function.name not in in_sram and "@" not in function.name
        if function.size_bytes <= budget_bytes and gain(function) > least_cycles
    ]:
        best = max(fitting, key=lambda function: gain(function) / function.size_bytes)
        chosen.append(Candidate(function=best.name, size_bytes=best.size_bytes, estimated_gain_cycles=gain(best)))
        in_sram.add(best.name)
        budget_bytes -= best.size_bytes
    return chosen
