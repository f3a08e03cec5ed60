"""Divides free SRAM between heap and stack, by trial, for a folder that allocates and does not say how much.

On a device the two grow towards each other. In the harness each has a part of its own, so that both can be measured.
"""

import functools
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress

from pqpico.build import apart
from pqpico.build.builder import build, build_each
from pqpico.build.linking import DoesNotFitError
from pqpico.build.recipe import Recipe
from pqpico.calls.calling import make_call
from pqpico.calls.judging import request_for
from pqpico.calls.new_schemes import evidence_for
from pqpico.calls.plan import Planner
from pqpico.catalog import Implementation
from pqpico.catalog.foreign import Foreign
from pqpico.errors import InputError
from pqpico.faults import CallError, MisfitError
from pqpico.images.image import Image
from pqpico.images.settings import MAIN_SRAM_BYTES, BuildSettings
from pqpico.oracles import oracle_for
from pqpico.oracles.reference import HostError
from pqpico.protocol.messages import FaultCause
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign, Misfit
from pqpico.runs.samples import DOES_NOT_FIT
from pqpico.simulator.target import Simulator

log = logging.getLogger(__name__)

Attempt = Callable[[Image], object]
"""Makes the call on an image. Raises CallError if it faults."""

EXHAUSTED = FaultCause.HEAP_EXHAUSTED.name.lower()
_STEP_BYTES = 1024
"""image.ld gives the stack a multiple of this."""


def might_mend(item: Implementation, image: Image | InputError, status: str) -> bool:
    """Whether a call that ended with this status might succeed under another division."""
    if not isinstance(item, Foreign) or item.states_heap or status not in (EXHAUSTED, DOES_NOT_FIT):
        return False
    if isinstance(image, Image):
        record, settings = image.record, image.record.settings
        linked = item.only(*record.operations) if record.operations else item
        own_bytes = record.sizes.heap_room_bytes - Recipe.of(linked, settings).adapter_bytes
        return not settings.stack_bytes and own_bytes >= item.manifest.heap_bytes  # or else it cannot reach malloc
    return isinstance(image, DoesNotFitError) and item.allocates


def divided(item: Implementation, operation: str, settings: BuildSettings, attempt: Attempt) -> Implementation:
    """The operation alone, with a heap that lets the call end. Raises MisfitError if it needs more than there is.

    If it cannot be linked, or the call faults in another way, the caller will meet that again.
    """
    assert isinstance(item, Foreign)
    piece = item.only(operation)
    (bare,) = build_each([piece.with_heap(0)], settings)
    if isinstance(bare, DoesNotFitError):
        return piece.with_heap(0)

    log.info("Dividing SRAM between the heap and the stack of %s %s", item, operation)
    free_bytes = bare.record.sizes.stack_room_bytes
    too_few, too_many = -1, free_bytes // _STEP_BYTES  # steps of heap
    stack_bytes = 0  # the stack is known to need more than this
    while too_many - too_few > 1:
        steps = (too_few + too_many) // 2
        trial = piece.with_heap(steps * _STEP_BYTES)
        (image,) = build([trial], settings)
        try:
            attempt(image)
        except MisfitError as error:
            stack_bytes = error.misfit.stack_bytes or 0
            too_many = min(steps, (free_bytes - stack_bytes) // _STEP_BYTES + 1)
        except CallError as error:
            if error.status != EXHAUSTED:
                return trial
            too_few = steps
        else:
            return trial
    needed_bytes = MAIN_SRAM_BYTES + max(1, max(0, too_few) * _STEP_BYTES + stack_bytes - free_bytes)
    names = {"scheme": item.scheme.name, "impl": item.name, "operation": operation}
    raise MisfitError(Misfit(**names, image="", settings=bare.record.settings, needed_bytes=needed_bytes, basis="heap"))


def pieces(
    item: Implementation,
    whole: Image | InputError,
    operations: Sequence[str],
    settings: BuildSettings,
    campaign: Campaign,
    seed: int,
    simulator: Callable[[], Simulator],
    only: str | None = None,
) -> dict[str, Implementation | Misfit]:
    """As `apart.pieces`, by operation. Code that allocates is first tried once on each, and given the heap it needs.

    With `only`, the other operations are not given theirs.
    """
    plain: dict[str, Implementation | Misfit] = dict(
        zip(operations, apart.pieces(item, whole, operations, settings), strict=False)
    )
    if not (
        isinstance(item, Foreign) and item.allocates and not settings.stack_bytes and might_mend(item, whole, EXHAUSTED)
    ):
        return plain
    cold = campaign.model_copy(update={"cache": "cold"})

    def attempt(case: Case, image: Image) -> None:
        simulator().load(image)
        make_call(simulator(), request_for(case, item.scheme.operations[case.operation], image.record, cold), case)

    def runs_short(case: Case, image: Image) -> bool:
        try:
            attempt(case, image)
        except CallError as error:
            return error.status in (EXHAUSTED, DOES_NOT_FIT)
        return False

    def piece_for(case: Case) -> Implementation | Misfit:
        try:
            return divided(item, case.operation, settings, functools.partial(attempt, case))
        except MisfitError as error:
            return error.misfit

    # The run itself meets whatever else is wrong, and reports it in its place.
    with suppress(InputError, HostError):
        cases = _first_cases(item, operations, cold, seed)
        if cases and (plain or not isinstance(whole, Image) or any(runs_short(case, whole) for case in cases)):
            return {case.operation: piece_for(case) for case in cases if only in (None, case.operation)}
    return plain


def _first_cases(item: Implementation, operations: Sequence[str], campaign: Campaign, seed: int) -> list[Case]:
    """Empty if only the chip could make them."""
    scheme = item.scheme
    if (judge := oracle_for(scheme) if scheme.oracle else evidence_for(scheme, [item]).host) is None:
        return []
    planner = Planner(scheme, campaign, seed, judge)
    return [next(planner.timed(scheme.operations[name])) for name in operations]
