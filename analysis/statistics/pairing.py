"""Matches the calls of two runs that had the same inputs."""

import statistics
from collections import defaultdict, deque
from collections.abc import Sequence

from pqpico.runs.samples import Sample


def pair(first: Sequence[Sample], second: Sequence[Sample]) -> list[tuple[Sample, Sample]]:
    """Pairs up timed calls that had the same inputs. Where an input repeats, its calls are paired in order."""
    waiting: dict[str, deque[Sample]] = defaultdict(deque)
    for sample in second:
        if sample.input_sha256 and sample.cycles:
            waiting[sample.input_sha256].append(sample)
    return [
        (item, waiting[item.input_sha256].popleft()) for item in first if item.cycles and waiting[item.input_sha256]
    ]


def mean_cycles(pairs: Sequence[tuple[Sample, Sample]]) -> tuple[float, float]:
    first, second = (statistics.fmean(item.cycles or 0 for item in side) for side in zip(*pairs, strict=True))
    return first, second
