"""How many times as fast as PQClean's portable code an implementation is."""

from collections.abc import Sequence

from pqpico.analysis.statistics.costs import Cost
from pqpico.errors import InputError

EXCHANGE = ("keygen", "encaps", "decaps")


def over_clean(table: Sequence[Cost], family: str, impl: str, operations: Sequence[str]) -> list[float]:
    """For each parameter set of the family that has both: `clean`'s mean cycles for the operations, over `impl`'s."""
    clean = {cost.scheme.name: cost for cost in table if cost.impl == "clean"}
    return [
        _mean_cycles(clean[cost.scheme.name], operations) / _mean_cycles(cost, operations)
        for cost in table
        if (cost.scheme.family, cost.impl) == (family, impl) and cost.scheme.name in clean
    ]


def _mean_cycles(cost: Cost, operations: Sequence[str]) -> float:
    timings = [timing for name in operations if (timing := cost.timing(cost.usual(name)))]
    if len(timings) < len(operations):
        raise InputError(f"{cost} has no time for one of {', '.join(operations)}.")
    return sum(timing.mean for timing in timings)
