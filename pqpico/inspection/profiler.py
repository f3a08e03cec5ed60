"""Makes a profile of what the core counted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from pqpico.errors import CheckError
from pqpico.images.program import FLASH
from pqpico.inspection import placement
from pqpico.inspection.brief import contexts_of
from pqpico.inspection.debug_info import DebugInfo
from pqpico.inspection.declarations import Declarations
from pqpico.inspection.symbols import ROM, Symbols
from pqpico.runs.profile import (
    UNGROUPED,
    Context,
    Frame,
    Function,
    Instruction,
    Misses,
    Profile,
    SourceFile,
    chain_of,
    totals,
)
from pqpico.simulator.machine import Event


def profile_of(
    report: Event,
    debug: DebugInfo,
    declarations: Declarations,
    sram_budget_bytes: int,
    movable: range = FLASH,
    **about: Any,
) -> Profile:
    """`about` has the profile's title and the like. Only functions in `movable` are proposed for SRAM."""
    symbols = debug.symbols
    contexts = _grouped(contexts_of(report, symbols), declarations)
    cycles = sum(context.cycles for context in contexts)
    if (by_instruction := sum(site[2] for site in report["sites"])) != cycles:
        raise CheckError(f"The profiler counted {cycles:,} cycles by function, but {by_instruction:,} by instruction.")

    functions = sorted(_functions(contexts, symbols), key=lambda function: (-function.self_cycles, function.name))
    groups: Counter[str] = Counter()
    for context in contexts if declarations.groups else ():
        groups[context.group] += context.cycles
    misses = [
        Misses(
            symbol=symbols.numbered[missing].name,
            evicted_by=symbols.numbered[evictor].name if evictor >= 0 else None,
            misses=count,
            stall_cycles=stalled,
        )
        for missing, evictor, count, stalled in sorted(report["misses"], key=lambda row: (-row[3], row))
    ]
    stack = [Frame(function=symbols.numbered[symbol].name, frame_bytes=size) for symbol, size in report["deepest"]]
    code, files = _listing(report, debug, {function.name for function in functions})
    candidates = [function for function in functions if function.size_bytes and function.address in movable]
    return Profile(
        cycles=cycles,
        instructions=sum(context.instructions for context in contexts),
        stall_cycles=sum(context.stall_cycles for context in contexts),
        stack_bytes=sum(frame.frame_bytes for frame in stack),
        functions=functions,
        groups=dict(groups.most_common()),
        deepest_stack=stack,
        misses=misses,
        sram_candidates=placement.choose(candidates, functions, contexts, misses, sram_budget_bytes),
        lost_callers=report["lost_callers"],
        contexts=contexts,
        code=code,
        files=files,
        **about,
    )


def _grouped(contexts: Sequence[Context], declarations: Declarations) -> list[Context]:
    """A function in no group counts for its caller's, so that memcpy goes with the work that it serves."""
    own = {name: declarations.group_of(name) for name in {context.function for context in contexts}}
    grouped: list[Context] = []
    for context in contexts:
        inherited = grouped[context.parent].group if context.parent >= 0 else UNGROUPED
        grouped.append(context._replace(group=own[context.function] or inherited))
    return grouped


def _functions(contexts: Sequence[Context], symbols: Symbols) -> Iterator[Function]:
    with_callees = totals(contexts, (context.cycles for context in contexts))
    indices: dict[str, list[int]] = {}
    for index, context in enumerate(contexts):
        indices.setdefault(context.function, []).append(index)
    for symbol in symbols.numbered:
        if own := [contexts[index] for index in indices.get(symbol.name, ())]:
            outermost = (
                index
                for index in indices[symbol.name]
                if all(caller.function != symbol.name for caller in chain_of(contexts, contexts[index].parent))
            )
            yield Function(
                name=symbol.name,
                self_cycles=sum(context.cycles for context in own),
                total_cycles=sum(with_callees[index] for index in outermost),
                calls=sum(context.calls for context in own),
                instructions=sum(context.instructions for context in own),
                stall_cycles=sum(context.stall_cycles for context in own),
                address=symbol.start,
                size_bytes=symbol.end - symbol.start,
                memory=symbol.memory,
            )


def _listing(report: Event, debug: DebugInfo, ran: set[str]) -> tuple[list[Instruction], dict[str, SourceFile]]:
    """Lists every instruction of each function that ran. For the ROM and unnamed code, it lists only those that ran."""
    counts = {address: figures for address, *figures in report["sites"]}
    text = debug.disassembly(with_rom=any(address in ROM for address in counts))
    idle = (
        address
        for address, instruction in text.items()
        if address not in ROM and instruction[0] != "." and (symbol := debug.symbols.at(address)).name in ran
        if symbol.start <= address < symbol.end
    )
    code: list[Instruction] = []
    lines: dict[str, dict[int, str]] = {}
    for address, (place, *_) in debug.places(sorted({*counts, *idle})).items():
        function = debug.symbols.at(address).name
        figures = counts.get(address, (0, 0, 0))
        code.append(Instruction(address, function, text.get(address, ""), place.file, place.line, *figures))
        if place.file:
            lines.setdefault(place.file, {})[place.line] = place.source
    paths = {file: debug.path_of(file) for file in lines}
    return code, {
        file: SourceFile(path=path and str(path.resolve()), lines=lines[file]) for file, path in paths.items()
    }
