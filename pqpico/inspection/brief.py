"""What the core's inspectors are told, as renode/inspection/Brief.cs reads it, and the call tree that they report."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal, NamedTuple

from pqpico.inspection.symbols import Symbols
from pqpico.runs.profile import Context
from pqpico.simulator.machine import Event, Machine

NO_REGISTER = 16

Tool = Literal["profile", "leaks"]


class Reach(IntEnum):
    ITSELF = 0
    POINTER = 1
    POINTER_TO_POINTER = 2


class Mark(NamedTuple):
    """Makes data secret or public. Brief.cs explains the fields."""

    address: int
    on_return: bool
    secret: bool
    reach: Reach
    register: int
    displacement: int = 0
    offset: int = 0
    length_register: int = NO_REGISTER
    length: int = 0


@dataclass(frozen=True)
class Brief:
    tool: Tool
    symbols: Symbols
    roots: Sequence[int]
    marks: Sequence[Mark] = ()

    def commands(self, machine: Machine, each_call: bool) -> list[str]:
        """Renode's commands to start inspecting. It reports after each call, or else once when the program ends."""
        lines = [
            *(f"symbol {symbol.start} {symbol.end}" for symbol in self.symbols.numbered[1:]),
            *(f"root {address}" for address in self.roots),
            *("mark " + " ".join(str(int(number) % 2**32) for number in mark) for mark in self.marks),
            *(["each_call"] if each_call else []),
        ]
        (machine.console.folder / "brief.txt").write_text("".join(f"{line}\n" for line in lines))
        return [f'cpu Inspect "{self.tool}" "brief.txt"']


def contexts_of(report: Event, symbols: Symbols) -> list[Context]:
    return [
        Context(parent - 1, caller, symbols.numbered[symbol].name, *figures)
        for parent, caller, symbol, *figures in report["contexts"]
    ]
