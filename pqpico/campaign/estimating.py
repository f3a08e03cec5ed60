"""How long a campaign will take, from the catalog alone, and its division into equal shards and batches."""

import math
from collections.abc import Sequence

from pqpico.calls import scope
from pqpico.catalog import Implementation, Scheme
from pqpico.errors import InputError
from pqpico.runs.record import Campaign, Shard

_TIMES_A_PICO = 2.5
"""The simulator's speed over a campaign, on one core of the machine in docs/simulator.md."""

_START_S = 8
"""The fixed cost of an image: translating its code, and its share of starting Robot and Renode."""

_BATCH_S = 120
"""Images share a Renode for about this long. An interrupted batch repeats its known answers."""

_LINK_S = 0.02
_USUAL_VECTORS = 40
_OTHER_CHECKS = 6


def expected_s(scheme: Scheme, campaign: Campaign) -> float:
    """The seconds that one image of the scheme will take, on one core."""
    seconds = float(_START_S)
    for operation in scope.operations(scheme, campaign):
        calls = [(min(_USUAL_VECTORS, scope.most_published(scheme, operation, campaign)), operation.typical_ms)]
        if operation.is_slow:
            calls = [] if scope.runs_once(scheme, operation, campaign) else [*calls, (1, operation.typical_ms)]
        else:
            calls.append((_OTHER_CHECKS, operation.typical_ms))
        for size in scope.message_sizes(scheme, operation, campaign):
            runs = len(campaign.messages[: campaign.runs]) or scope.runs(scheme, operation, campaign, size)
            calls.append((runs * (1 if operation.is_slow else 2), operation.expected_ms(size)))
        seconds += sum(count * (_LINK_S + chip_ms / 1000 / _TIMES_A_PICO) for count, chip_ms in calls)
    return seconds


def announcement(implementations: Sequence[Implementation], campaign: Campaign, jobs: int, builds: int = 1) -> str:
    times_s = [expected_s(item.scheme, campaign) for item in implementations] * builds
    seconds = max(load for load, _ in _balance(times_s, jobs))
    duration = f"{round(seconds / 60)} minutes" if seconds >= 90 else "a minute" if seconds > 45 else "half a minute"
    images = f"{len(times_s)} {'images' if len(times_s) > 1 else 'image'}"
    return f"Expect about {duration} for {images}, {min(jobs, len(times_s))} at a time, besides building."


def shard_of(
    implementations: Sequence[Implementation], campaign: Campaign, index: int, count: int
) -> tuple[Shard, list[Implementation]]:
    """Returns one shard's record and its implementations.

    The implementations of a scheme with no oracle share a shard, because the first one makes the inputs for all.
    """
    units: dict[str, list[Implementation]] = {}
    for item in implementations:
        units.setdefault(str(item) if item.scheme.oracle else item.scheme.name, []).append(item)
    if count > len(units):
        raise InputError(f"This campaign can be divided into {len(units)} at most, so --shard cannot be of {count}.")
    groups = list(units.values())
    _, ours = _balance([len(group) * expected_s(group[0].scheme, campaign) for group in groups], count)[index - 1]
    shard = Shard(index=index, count=count, members=tuple(map(str, implementations)))
    return shard, [item for item in implementations if any(item in groups[number] for number in ours)]


def batches(weights_ms: Sequence[float], jobs: int) -> list[list[int]]:
    """The indices of the images that each process runs in turn, the longest batch first."""
    times_s = [_START_S + weight_ms / 1000 / _TIMES_A_PICO for weight_ms in weights_ms]
    count = jobs * math.ceil(sum(min(time_s, _BATCH_S) for time_s in times_s) / _BATCH_S / jobs)
    return [members for _, members in sorted(_balance(times_s, count), reverse=True)]


def _balance(times_s: Sequence[float], count: int) -> list[tuple[float, list[int]]]:
    """Divides tasks among `count` workers, and returns each worker's total time and the indices of its tasks.

    The longest task is placed first, and each goes to the worker that has the least so far.
    """
    loads: list[tuple[float, list[int]]] = [(0, []) for _ in range(min(count, len(times_s)))]
    for number in sorted(range(len(times_s)), key=lambda number: -times_s[number]):
        least = min(range(len(loads)), key=lambda at: loads[at][0])
        loads[least] = (loads[least][0] + times_s[number], [*loads[least][1], number])
    return loads
