"""A profile, as it is stored. Reading one needs no compiler and no Renode."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self

from pydantic import ValidationError, model_validator

from pqpico import limits
from pqpico.catalog.model import Frozen
from pqpico.errors import InputError, first_problem
from pqpico.files import parse_json, read_text

FOLDER = "profiles"
"""Where a run keeps them."""

UNGROUPED = "other"


class Context(NamedTuple):
    """A function, as one chain of calls reached it. Its figures leave out its callees."""

    parent: int
    """The index of an earlier context, or -1."""
    caller: int
    """The address of the call."""
    function: str
    calls: int
    cycles: int
    instructions: int
    stall_cycles: int
    group: str = UNGROUPED


class Function(Frozen):
    name: str
    self_cycles: int
    total_cycles: int
    calls: int
    instructions: int
    stall_cycles: int
    """Of its own cycles, those spent waiting for flash."""
    address: int
    size_bytes: int
    memory: Literal["flash", "sram", "rom"]


class Frame(Frozen):
    function: str
    frame_bytes: int


class Misses(Frozen):
    symbol: str
    """The function or table whose words were missing."""
    evicted_by: str | None
    """None if they had not been in the cache since it was flushed."""
    misses: int
    stall_cycles: int


class Candidate(Frozen):
    """A function worth moving to SRAM."""

    function: str
    size_bytes: int
    estimated_gain_cycles: int


class Instruction(NamedTuple):
    address: int
    function: str
    text: str
    file: str
    line: int
    executions: int
    cycles: int
    stall_cycles: int


class SourceFile(Frozen):
    path: str | None
    """Where the file is on the machine that made the profile."""
    lines: dict[int, str]


class Profile(Frozen):
    format: Literal[1] = 1
    source: Literal["simulated"] = "simulated"
    title: str
    scheme: str | None = None
    impl: str | None = None
    operation: str | None = None
    image: str | None = None
    cache: str | None = None
    projection: bool = False
    cycles: int
    instructions: int
    stall_cycles: int
    stack_bytes: int
    functions: list[Function]
    """Sorted by self cycles, most first."""
    groups: dict[str, int]
    deepest_stack: list[Frame]
    """Outermost first."""
    misses: list[Misses]
    sram_candidates: list[Candidate]
    lost_callers: bool
    """There were too many chains of calls to keep. Self cycles are still exact; totals are too low."""
    contexts: list[Context]
    code: list[Instruction]
    files: dict[str, SourceFile]

    @model_validator(mode="after")
    def _is_a_tree(self) -> Self:
        if self.cycles <= 0 or any(not -1 <= item.parent < index for index, item in enumerate(self.contexts)):
            raise ValueError("its calls do not form a tree")
        if any(item.cycles and item.group not in (*self.groups, UNGROUPED) for item in self.contexts):
            raise ValueError("a call is of a group that it does not list")
        figures = [self.cycles, self.instructions, self.stall_cycles, self.stack_bytes, *self.groups.values()]
        figures += [value for item in self.contexts for value in item if isinstance(value, int)]
        figures += [value for item in self.functions for _, value in item if isinstance(value, int)]
        if problem := next(filter(None, map(limits.FIGURE.problem, figures)), None):
            raise ValueError(f"a figure {problem}")
        return self

    @staticmethod
    def read(path: Path) -> "Profile":
        try:
            return Profile.model_validate(parse_json(read_text(path), path))
        except ValidationError as error:
            raise InputError(f"{path} is not a profile saved with --save: {first_problem(error)}.") from error

    def summary(self) -> dict[str, object]:
        """Every field but the call tree, the disassembly and the sources, which are large."""
        return self.model_dump(mode="json", exclude={"contexts", "code", "files"})

    def source_of(self, instruction: Instruction) -> str:
        file = self.files.get(instruction.file)
        return file.lines.get(instruction.line, "") if file else ""


def profiles_in(run: Path) -> list[Profile]:
    return [Profile.read(path) for path in sorted((run / FOLDER).glob("*.json"))]


def totals(contexts: Sequence[Context], own: Iterable[int]) -> list[int]:
    """Given a figure for each context alone, returns each with those of all its callees added."""
    sums = list(own)
    for index in reversed(range(len(contexts))):
        if contexts[index].parent >= 0:
            sums[contexts[index].parent] += sums[index]
    return sums


def chain_of(contexts: Sequence[Context], index: int) -> list[Context]:
    """A context and its callers, innermost first."""
    chain = []
    while index >= 0:
        chain.append(contexts[index])
        index = contexts[index].parent
    return chain


def short_name(function: str) -> str:
    """The name without a namespace such as PQCLEAN_MLKEM768_CLEAN_."""
    return re.sub(r"^(?:[A-Z][A-Z0-9]*_){2,}(?=[a-z])", "", function)
