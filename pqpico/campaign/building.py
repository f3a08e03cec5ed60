"""Builds a run's images, and notes what is known not to fit, or not to build, before anything has run."""

import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pqpico.build.builder import build_each, build_or_explain, recorded
from pqpico.build.linking import DoesNotFitError
from pqpico.calls import heaps, scope
from pqpico.catalog import Implementation
from pqpico.images.image import Image
from pqpico.images.settings import BuildSettings
from pqpico.runs.record import Campaign, Misfit
from pqpico.simulator.target import Simulator, on_demand


@dataclass
class Built:
    images: dict[str, Image] = field(default_factory=dict)
    misfits: list[Misfit] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)
    """By SCHEME:IMPL. There are none without `keep_going`."""


def build_for_run(
    implementations: Sequence[Implementation],
    builds: Sequence[BuildSettings],
    campaign: Campaign,
    keep_going: bool,
    seed: int = 0,
) -> Built:
    """Each implementation under each of the settings."""
    with on_demand() as simulator:
        return _build(implementations, builds, campaign, keep_going, seed, simulator)


def _build(
    implementations: Sequence[Implementation],
    builds: Sequence[BuildSettings],
    campaign: Campaign,
    keep_going: bool,
    seed: int,
    simulator: Callable[[], Simulator],
) -> Built:
    build = build_or_explain if keep_going else build_each
    outcomes = [build(implementations, settings) for settings in builds]
    built = Built()
    for item, *wholes in zip(implementations, *outcomes, strict=True):
        names = [operation.name for operation in scope.operations(item.scheme, campaign)]
        for settings, whole in zip(builds, wholes, strict=True):
            parts = heaps.pieces(item, whole, names, settings, campaign, seed, simulator).values()
            pieces = [part for part in parts if not isinstance(part, Misfit)]
            made = list(zip(pieces, build(pieces, settings), strict=True)) if parts else [(item, whole)]
            first = next((outcome.record.name for _, outcome in made if isinstance(outcome, Image)), "")
            built.misfits += [part.model_copy(update={"image": first}) for part in parts if isinstance(part, Misfit)]
            for piece, outcome in made:
                if isinstance(outcome, Image):
                    if built.images.setdefault(outcome.record.name, outcome) is not outcome:
                        continue  # these settings made no difference to it
                elif settings.stack_bytes or not isinstance(outcome, DoesNotFitError):
                    if not keep_going:
                        raise outcome
                    built.failures.setdefault(str(item), str(outcome))
                    continue
                # An operation that cannot be linked even alone has its row under the image of one that can.
                misfits = known_misfits(piece, recorded(settings), outcome, campaign)
                built.misfits += [misfit.model_copy(update={"image": first}) for misfit in misfits]
    built.misfits = list(dict.fromkeys(built.misfits))
    return built


def known_misfits(
    item: Implementation, settings: BuildSettings, built: Image | DoesNotFitError, campaign: Campaign
) -> list[Misfit]:
    image = built.record.name if isinstance(built, Image) else ""
    misfit = functools.partial(Misfit, scheme=item.scheme.name, impl=item.name, image=image, settings=settings)
    stated = scope.too_big(item.scheme, campaign)
    misfits = [misfit(operation=name, needed_bytes=size, basis="stated") for name, size in stated.items()]
    if isinstance(built, DoesNotFitError):
        misfits += [
            misfit(operation=operation.name, memory=built.memory, needed_bytes=built.needed_bytes, basis="linker")
            for operation in scope.operations(item.scheme, campaign)
        ]
    return misfits
