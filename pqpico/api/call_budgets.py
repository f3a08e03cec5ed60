"""`exec`'s budgets: the most cycles or stack that a measured call may take."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pqpico.api import arguments
from pqpico.errors import InputError
from pqpico.limits import Limit

Budgets = float | str | Iterable[float | str] | Mapping[str, float | str] | None
"""An amount for every measured function; texts such as "sign=5e6"; or a dict of amounts by symbol."""


class Overrun(NamedTuple):
    """The costliest call of a function that went over its budget."""

    symbol: str
    metric: str
    """`cycles` or `stack_bytes`."""
    budget: int
    worst: int

    def __str__(self) -> str:
        unit = "cycles" if self.metric == "cycles" else "bytes of stack"
        return f"A call of {self.symbol} took {self.worst:,} {unit}, and its budget is {self.budget:,}."


class Budget:
    """One option's budgets, and the worst call that each function has made so far."""

    def __init__(self, option: str, metric: str, given: Budgets, parse: Callable[[str], int], limit: Limit) -> None:
        self.option, self.metric = option, metric
        self._worst: dict[str, int] = {}
        self.amounts: dict[str, int] = {}
        """By symbol. The empty one stands for every function that has no budget of its own."""
        for symbol, amount in given.items() if isinstance(given, Mapping) else map(_split, arguments.several(given)):
            if arguments.text(option, symbol) in self.amounts:
                raise InputError(f"{option} is given twice for {symbol or 'all functions'}.")
            self.amounts[symbol] = arguments.amount(option, amount, parse, limit)

    def note(self, symbol: str, figure: int) -> None:
        self._worst[symbol] = max(figure, self._worst.get(symbol, 0))

    def overruns(self) -> Iterator[Overrun]:
        for symbol, worst in self._worst.items():
            if (budget := self.amounts.get(symbol, self.amounts.get(""))) is not None and worst > budget:
                yield Overrun(symbol, self.metric, budget, worst)


def _split(item: object) -> tuple[str, object]:
    if not isinstance(item, str):
        return "", item
    symbol, _, amount = item.rpartition("=")
    return symbol, amount
