"""ML-DSA signing loops until a try succeeds, so two random samples have no common mean.

What can be compared is the cost of a signature that succeeds at its first try, and what each
failed try adds. That depends on which check failed: z, the response, or r, the low bits.
"""

import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pqpico.runs.samples import Sample

_LEAST_UNLABELLED = 30
"""A first try succeeds one time in five or better, so 30 signatures lack one about once in 700."""

_CLUSTER_WIDTH = 1.025
"""The three cheapest outcomes lie 5% or more apart, and each varies by about 1%."""

_MOST_FIRST_TRIES = 0.6
"""About a quarter succeed at once. A far larger share means that one input was signed repeatedly."""

_PLAUSIBLE_STEP_RATIO = (1.05, 1.6)
"""An r failure costs one more product than a z failure. A ratio near 2 means that a cluster is missing."""


class Costs(NamedTuple):
    first_try: float | None = None
    z_step: float | None = None
    r_step: float | None = None


def loops(scheme: str, operation: str) -> bool:
    return scheme.startswith("ml-dsa") and operation == "sign"


def costs(samples: Sequence[Sample]) -> Costs:
    """The cycles of a first try and of each kind of failed try. Those that the samples cannot show are None."""
    if all(sample.rejections for sample in samples):
        return _by_regression([sample for sample in samples if "h" not in sample.rejections])
    return _by_clusters(sorted(sample.cycles or 0 for sample in samples))


def _by_regression(samples: Sequence[Sample]) -> Costs:
    """For samples in which the oracle has counted the failed tries of each kind."""
    counts = np.array([[1, sample.rejections.count("z"), sample.rejections.count("r")] for sample in samples])
    at_once = [sample.cycles or 0 for sample in samples if sample.rejections == "none"]
    first_try = statistics.median(at_once) if at_once else None
    if len(samples) < len(Costs._fields) or np.linalg.matrix_rank(counts) < len(Costs._fields):
        return Costs(first_try)
    fitted = np.linalg.lstsq(counts, np.array([sample.cycles for sample in samples]), rcond=None)[0]
    return Costs(first_try or float(fitted[0]), float(fitted[1]), float(fitted[2]))


def _by_clusters(cycles: list[int]) -> Costs:
    """Someone else's log gives times alone. The three cheapest clusters are no failure, one z, and one r."""
    if len(cycles) < _LEAST_UNLABELLED:
        return Costs()
    if sum(value <= cycles[0] * _CLUSTER_WIDTH for value in cycles) > _MOST_FIRST_TRIES * len(cycles):
        return Costs()
    centres: list[float] = []
    while cycles and len(centres) < len(Costs._fields):
        cluster = [value for value in cycles if value <= cycles[0] * _CLUSTER_WIDTH]
        centres.append(statistics.median(cluster))
        cycles = cycles[len(cluster) :]
    steps = [centre - centres[0] for centre in centres[1:]]
    low, high = _PLAUSIBLE_STEP_RATIO
    return Costs(centres[0], *steps) if len(steps) == 2 and low < steps[1] / steps[0] < high else Costs(centres[0])
