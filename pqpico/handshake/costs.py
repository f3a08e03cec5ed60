"""What a handshake costs one side: time, RAM at its peak, and bytes and frames on the wire."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pqpico.catalog import Values
from pqpico.handshake.chip import Measured
from pqpico.handshake.script import LONG_TERM_KEYS, Flight, Script, Side, Step
from pqpico.links import LINKS, frames


@dataclass(frozen=True)
class StepCost:
    scheme: str
    impl: str
    operation: str
    cache: Literal["warm", "cold"]
    cycles: int
    stack_bytes: int
    heap_bytes: int
    buffer_bytes: int
    """The keys and buffers that the side holds during the step."""


@dataclass(frozen=True)
class Ram:
    """The RAM in use at the step that needs the most."""

    peak_bytes: int
    stack_bytes: int
    heap_bytes: int
    static_bytes: int
    buffer_bytes: int
    step: str


@dataclass(frozen=True)
class Traffic:
    bytes: int
    frames: dict[str, int]
    """The number of frames on each kind of link. Each flight starts a new frame."""

    @staticmethod
    def of(lengths: Sequence[int]) -> "Traffic":
        counts = {link: sum(frames(length, payload) for length in lengths) for link, payload in LINKS.items()}
        return Traffic(sum(lengths), counts)


def held_bytes(script: Script, side: Side, buffers: Values) -> list[int]:
    """The bytes of buffers that a side holds during each of its steps.

    A buffer is held from when it is made, received or first read, until it is last read or sent.
    A long-term key is held throughout.
    """
    actions = [action for action in script if isinstance(action, Flight) or action.side == side]
    uses = [set(action.buffers) for action in actions]

    def held(index: int) -> set[str]:
        return {*LONG_TERM_KEYS[side], *(set().union(*uses[: index + 1]) & set().union(*uses[index:]))}

    steps = (index for index, action in enumerate(actions) if isinstance(action, Step))
    return [sum(len(buffers[name]) for name in held(index)) for index in steps]


def step_costs(measured: Sequence[Measured], held: Sequence[int]) -> list[StepCost]:
    def cost(item: Measured, buffer_bytes: int) -> StepCost:
        call, image = item.call, item.image
        assert call.cycles is not None
        assert call.stack_bytes is not None
        assert call.heap_bytes is not None
        figures = (call.cycles, call.stack_bytes, call.heap_bytes, buffer_bytes)
        return StepCost(image.scheme, image.impl, item.step.operation, "warm" if item.warm else "cold", *figures)

    return [cost(*pair) for pair in zip(measured, held, strict=True)]


def peak_ram(steps: Sequence[StepCost], static_bytes: int) -> Ram:
    peak = max(steps, key=lambda step: step.stack_bytes + step.heap_bytes + step.buffer_bytes)
    parts = (peak.stack_bytes, peak.heap_bytes, static_bytes, peak.buffer_bytes)
    return Ram(sum(parts), *parts, step=f"{peak.scheme} {peak.operation}")
