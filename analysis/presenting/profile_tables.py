"""A profile's tables, for the terminal and for its page."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from pqpico import table
from pqpico.runs.profile import Instruction, Profile, short_name


class Change(NamedTuple):
    name: str
    old_cycles: int
    new_cycles: int


class Line(NamedTuple):
    """Neighbouring instructions from one source line."""

    where: str
    source: str
    cycles: int
    instructions: list[Instruction]


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}"


def functions(profile: Profile) -> table.Table:
    rows = [
        (
            item.name,
            f"{item.self_cycles:,}",
            share(item.self_cycles, profile.cycles),
            *(f"{figure:,}" for figure in (item.total_cycles, item.calls, item.instructions, item.stall_cycles)),
        )
        for item in profile.functions
    ]
    headings = ("function", "self cycles", "share", "total cycles", "calls", "instructions", "flash stalls")
    return table.Table(headings, 1, rows, title="Functions")


def groups(profile: Profile) -> table.Table:
    rows = [(name, f"{cycles:,}", share(cycles, profile.cycles)) for name, cycles in profile.groups.items()]
    return table.Table(("group", "cycles", "share"), 1, rows, title="Groups")


def stack(profile: Profile) -> table.Table:
    rows = [(frame.function, f"{frame.frame_bytes:,}") for frame in profile.deepest_stack]
    return table.Table(("function", "frame bytes"), 1, rows, title=f"The deepest stack: {profile.stack_bytes:,} bytes")


def evictions(profile: Profile) -> table.Table:
    rows = [
        (item.symbol, item.evicted_by or "(first use)", f"{item.misses:,}", f"{item.stall_cycles:,}")
        for item in profile.misses
    ]
    return table.Table(("missing", "evicted by", "misses", "stall cycles"), 2, rows, title="Misses in the flash cache")


def candidates(profile: Profile) -> table.Table:
    rows = [
        (item.function, f"{item.size_bytes:,}", f"{item.estimated_gain_cycles:,}") for item in profile.sram_candidates
    ]
    return table.Table(("function", "bytes", "estimated gain in cycles"), 1, rows, title="Worth moving to SRAM")


def changes(old: Profile, new: Profile) -> dict[str, list[Change]]:
    """The groups and functions whose cycles differ, largest change first.

    Functions are matched without their namespaces, so that two implementations can be compared."""

    def by_function(profile: Profile) -> Counter[str]:
        cycles: Counter[str] = Counter()
        for function in profile.functions:
            cycles[short_name(function.name).partition("@")[0]] += function.self_cycles
        return cycles

    def paired(before: Counter[str], after: Counter[str]) -> list[Change]:
        pairs = (Change(name, before[name], after[name]) for name in before | after if before[name] != after[name])
        return sorted(pairs, key=lambda change: (-abs(change.new_cycles - change.old_cycles), change.name))

    return {
        "groups": paired(Counter(old.groups), Counter(new.groups)) if old.groups and new.groups else [],
        "functions": paired(by_function(old), by_function(new)),
    }


def differences(old: Profile, new: Profile) -> Iterator[table.Table]:
    for what, items in changes(old, new).items():
        rows = [
            (name, f"{before:,}", f"{after:,}", f"{after - before:+,}", f"{(after - before) / old.cycles:+.2%}")
            for name, before, after in (Change("(the whole call)", old.cycles, new.cycles), *items)
        ]
        if items or what == "functions":
            title = f"Self cycles by {what[:-1]}, against {old.title} ({old.image or 'saved'})"
            title += f", which had a {old.cache} cache" if old.cache not in (None, new.cache) else ""
            yield table.Table((what[:-1], "before", "after", "change", "of the call"), 1, rows, title=title)


def annotated(profile: Profile) -> dict[str, list[Line]]:
    """Each function's instructions in the order of their addresses, under their source lines."""
    lines: dict[str, list[Line]] = {}
    for (function, file, line), group in groupby(profile.code, lambda item: (item.function, item.file, item.line)):
        instructions = list(group)
        where = f"{file.rpartition('/')[2]}:{line}" if file else ""
        cycles = sum(item.cycles for item in instructions)
        lines.setdefault(function, []).append(Line(where, profile.source_of(instructions[0]), cycles, instructions))
    return lines


def source_lines(profile: Profile) -> table.Table:
    """The cycles of each source line, wherever it was inlined or unrolled to."""
    cycles: Counter[tuple[str, str]] = Counter()
    for item in profile.code:
        if item.file and item.cycles:
            cycles[f"{item.file}:{item.line}", profile.source_of(item)] += item.cycles
    rows = [(*line, f"{count:,}", share(count, profile.cycles)) for line, count in cycles.most_common()]
    return table.Table(("line", "source", "cycles", "share"), 2, rows, title="The costliest source lines")


def headline(profile: Profile) -> str:
    cache = f", {profile.cache} cache" if profile.cache else ""
    lost = " There were too many chains of calls to keep, so total cycles are too low." if profile.lost_callers else ""
    return (
        f"{profile.title}, {'projected' if profile.projection else 'simulated'}{cache}: {profile.cycles:,} cycles, "
        f"{profile.instructions:,} instructions, {share(profile.stall_cycles, profile.cycles)} stalled on flash.{lost}"
    )
