"""Plays a handshake once for each role of the chip's, with the host on the other side."""

import logging
from dataclasses import dataclass, field
from typing import Literal

from pqpico.build.builder import build
from pqpico.faults import MisfitError
from pqpico.handshake import costs
from pqpico.handshake.chip import Chip, Timing
from pqpico.handshake.costs import Ram, StepCost, Traffic
from pqpico.handshake.exchange import Handshake, Party
from pqpico.handshake.script import SIDES, Side, Step, longest_hashed_bytes
from pqpico.handshake.suite import Part, Suite
from pqpico.images.footprint import footprint
from pqpico.images.image import Image
from pqpico.images.settings import BuildSettings
from pqpico.protocol.messages import MOST_SRAM_INPUT_BYTES
from pqpico.target import Target

log = logging.getLogger(__name__)

_SRAM_BYTES = 264 * 1024

Status = Literal["ok", "does_not_fit", "not_offered"]


@dataclass(frozen=True)
class Role:
    """What it takes for the chip to be one side. It has no figures if it could not be played."""

    status: Status
    reason: str | None = None
    cycles: int | None = None
    time_ms: float | None = None
    ram: Ram | None = None
    flash_bytes: int | None = None
    sent: Traffic | None = None
    received: Traffic | None = None
    steps: list[StepCost] = field(default_factory=list)


def build_images(suite: Suite, settings: BuildSettings) -> dict[Part, Image]:
    """The same images as `sim` runs, unless the hash's needs room for a longer message."""
    roomy = settings.for_message(min(longest_hashed_bytes(suite), MOST_SRAM_INPUT_BYTES))
    return {part: build([item], roomy if part == "hash" else settings)[0] for part, item in suite.items()}


def play_role(handshake: Handshake, side: Side, target: Target, images: dict[Part, Image], timing: Timing) -> Role:
    if obstacle := _obstacle(handshake, side):
        return obstacle
    log.info("The chip is the %s", side)
    chip = Chip(target, handshake.suite, images, timing)
    parties: dict[Side, Party] = {each: chip if each == side else handshake.host for each in SIDES}
    try:
        exchange = handshake.play(parties)
    except MisfitError as error:
        return Role("does_not_fit", error.misfit.sentence.rstrip("."))

    steps = costs.step_costs(chip.measured, costs.held_bytes(handshake.script, side, exchange.buffers[side]))
    linked = footprint((item.image, [item.step.operation]) for item in chip.measured)
    assert linked is not None
    cycles, ram = sum(step.cycles for step in steps), costs.peak_ram(steps, linked.static_ram_bytes)
    fits = ram.peak_bytes <= _SRAM_BYTES
    return Role(
        status="ok" if fits else "does_not_fit",
        reason=None
        if fits
        else f"it would hold {ram.peak_bytes:,} bytes at once; the figures are with its key in flash",
        cycles=cycles,
        time_ms=round(cycles / images["kem"].record.settings.clock_mhz / 1000, 3),
        ram=ram,
        flash_bytes=linked.flash_bytes,
        sent=Traffic.of([len(flight) for sender, flight in exchange.flights if sender == side]),
        received=Traffic.of([len(flight) for sender, flight in exchange.flights if sender != side]),
        steps=steps,
    )


def _obstacle(handshake: Handshake, side: Side) -> Role | None:
    """A role with no figures, if the chip cannot do one of the side's steps. The host never does a step for it."""
    for step in (action for action in handshake.script if isinstance(action, Step) and action.side == side):
        scheme = handshake.suite[step.part].scheme
        if needed := scheme.too_big.get(step.operation):
            return Role("does_not_fit", f"{scheme.name} {step.operation} needs at least {needed:,} bytes of RAM")
        if step.operation not in scheme.operations:
            return Role("not_offered", f"{scheme.name} has no {step.operation} on the chip")
    return None
