"""A profile for other tools: the Callgrind format, which KCachegrind reads, and speedscope's."""

import json
from collections.abc import Iterator

from pqpico import __version__
from pqpico.runs.profile import Instruction, Profile, chain_of, totals

_NO_FILE = "???"


def callgrind(profile: Profile) -> str:
    """By Valgrind's "Callgrind Format Specification", with costs for each instruction and each source line."""
    figures = f"{profile.cycles} {profile.instructions} {profile.stall_cycles}"
    head = [
        "# callgrind format",
        "version: 1",
        f"creator: pqpico {__version__}",
        f"cmd: {_one_line(profile.title)} (simulated)",
        "positions: instr line",
        "event: Cycles : Simulated cycles",
        "event: Instructions : Instructions",
        "event: Stalls : Cycles stalled on flash",
        "events: Cycles Instructions Stalls",
        f"summary: {figures}",
    ]
    return "\n".join([*head, *_callgrind_body(profile), "", f"totals: {figures}", ""])


def _callgrind_body(profile: Profile) -> Iterator[str]:
    numbers: dict[tuple[str, str], int] = {}

    def named(table: str, name: str) -> str:
        """Gives every name a number, as "(1) name". Otherwise a name that starts with a bracket would be misread."""
        if (table, name) in numbers:
            return f"({numbers[table, name]})"
        numbers[table, name] = len(numbers) + 1
        return f"({numbers[table, name]}) {_one_line(name)}"

    def file_of(instruction: Instruction) -> str:
        source = profile.files.get(instruction.file)
        return named("file", (source and source.path) or instruction.file or _NO_FILE)

    contexts = profile.contexts
    inclusive = [totals(contexts, figures) for figures in zip(*(item[4:7] for item in contexts), strict=True)]
    calls: dict[int, list[tuple[str, int, str]]] = {}
    for index, context in enumerate(contexts):
        if context.parent >= 0:
            costs = " ".join(str(figures[index]) for figures in inclusive)
            calls.setdefault(context.caller, []).append((context.function, context.calls, costs))
    code: dict[str, list[Instruction]] = {}
    for instruction in profile.code:
        code.setdefault(instruction.function, []).append(instruction)

    for function, instructions in code.items():
        yield from ("", f"fl={file_of(instructions[0])}", f"fn={named('function', function)}")
        file = instructions[0].file
        for item in (item for item in instructions if item.cycles or item.address in calls):
            if item.file != file:
                file = item.file
                yield f"fi={file_of(item)}"
            yield f"{item.address:#x} {item.line} {item.cycles} {item.executions} {item.stall_cycles}"
            for callee, count, costs in calls.get(item.address, ()):
                target = code.get(callee, instructions)[0]
                yield from (f"cfi={file_of(target)}", f"cfn={named('function', callee)}")
                yield from (
                    f"calls={count} {target.address:#x} {target.line}",
                    f"{item.address:#x} {item.line} {costs}",
                )


def speedscope(profile: Profile) -> str:
    """A "sampled" profile, in which each chain of calls is one sample, weighted by its cycles."""
    numbers = {function.name: number for number, function in enumerate(profile.functions)}
    starts = {item.function: item for item in reversed(profile.code) if item.file}
    frames = [
        {"name": name} | ({"file": starts[name].file, "line": starts[name].line} if name in starts else {})
        for name in numbers
    ]
    stacks = sorted(
        ([numbers[item.function] for item in reversed(chain_of(profile.contexts, index))], context.cycles)
        for index, context in enumerate(profile.contexts)
        if context.cycles
    )
    title = f"{profile.title}, in simulated cycles"
    sampled = {
        "type": "sampled",
        "name": title,
        "unit": "none",
        "startValue": 0,
        "endValue": profile.cycles,
        "samples": [stack for stack, _ in stacks],
        "weights": [cycles for _, cycles in stacks],
    }
    return json.dumps(
        {
            "$schema": "https://www.speedscope.app/file-format-schema.json",
            "name": title,
            "exporter": f"pqpico {__version__}",
            "shared": {"frames": frames},
            "profiles": [sampled],
        }
    )


def _one_line(text: str) -> str:
    return " ".join(text.split())
