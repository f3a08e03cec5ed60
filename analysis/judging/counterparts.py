"""Finds, among our figures, those of the code that the paper measured."""

from collections.abc import Sequence

from pqpico.analysis.reading.printed import load
from pqpico.analysis.statistics.costs import Cost
from pqpico.images.settings import BuildSettings

_IMPLEMENTATIONS = ("clean", "mbedtls")


def counterparts(costs: Sequence[Cost]) -> dict[str, Cost]:
    """Our costs for the code that the paper measured, by scheme. A build like the paper's is preferred."""
    ours = [cost for cost in costs if cost.image and cost.passed and cost.impl in _IMPLEMENTATIONS]
    ours.sort(key=is_built_alike)
    return {cost.scheme.name: cost for cost in ours if cost.scheme.name in load().sequences}


def is_built_alike(cost: Cost) -> bool:
    settings = cost.image.settings if cost.image else None
    return settings is not None and settings == BuildSettings(message_bytes=settings.message_bytes)


def sequence_cycles(cost: Cost) -> float | None:
    """The sum of the means, as the paper has it. None unless every operation was timed."""
    items = [cost.usual(name) for name in load().sequences[cost.scheme.name].operations]
    means = [item.figures.mean for item in items if item and item.figures.mean]
    return sum(means) if len(means) == len(items) else None
