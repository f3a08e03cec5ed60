"""The README's headline figures, which are written from the shipped results."""

import math
import re
import statistics
from collections.abc import Iterable

from pqpico.analysis.presenting.results_page import median_errors_percent
from pqpico.analysis.statistics import gains
from pqpico.analysis.statistics.shipped import Results
from pqpico.errors import InputError

_START, _END = "<!-- `make results` writes these two paragraphs. -->", "<!-- End of the generated paragraphs. -->"

_TEXT = """\
The simulator is **{mean_error:.2f}% from published silicon on average, and {worst_error:.2f}% at worst**, \
over {medians} ML-KEM and ML-DSA medians.
We own no board: the hardware column is the [published data](docs/accuracy.md) of R. Chhetri's paper, \
from a different binary.

It comes with [its own ML-KEM and ML-DSA for ARMv6-M](docs/m0plus.md). In simulation, that exchanges keys \
**{exchange_gain} times as fast** as PQClean in {exchange_stack} KiB of stack.
It signs {signing_gain} times as fast, and a smaller build signs in {small_stack} KiB. \
[Results](docs/results.md) has every scheme's figures.
"""

_OUTDATED = "Some of these figures are of code that has changed since; that page says which.\n"


def in_readme(readme: str, results: Results) -> str:
    """The README's text, with the paragraphs between its two marks written anew."""
    found = re.search(f"{re.escape(_START)}\n(.*){re.escape(_END)}", readme, re.DOTALL)
    if found is None:
        raise InputError(f"README.md has lost the marks around its headline figures: {_START} and {_END}")
    return readme[: found.start(1)] + _paragraphs(results) + readme[found.end(1) :]


def _paragraphs(results: Results) -> str:
    def stacks_kib(family: str, impl: str, operations: Iterable[str]) -> list[float]:
        """The most that each parameter set takes, rounded up."""
        chosen = [cost for cost in results.costs if (cost.scheme.family, cost.impl) == (family, impl)]
        rows = [[item.figures for name in operations for item in cost.sizes_of(name)] for cost in chosen]
        return [math.ceil(max(row.stack_bytes or 0 for row in of_set) / 102.4) / 10 for of_set in rows]

    errors = median_errors_percent(results)
    text = _TEXT.format(
        mean_error=statistics.fmean(errors),
        worst_error=max(errors),
        medians=len(errors),
        exchange_gain=_span(gains.over_clean(results.costs, "ml-kem", "m0plus", gains.EXCHANGE)),
        exchange_stack=max(stacks_kib("ml-kem", "m0plus", gains.EXCHANGE)),
        signing_gain=_span(gains.over_clean(results.costs, "ml-dsa", "m0plus", ["sign"])),
        small_stack=_span(stacks_kib("ml-dsa", "m0plus-small", ["sign"])),
    )
    return text + _OUTDATED if any(name.startswith("ml-") for name in results.outdated) else text


def _span(values: list[float]) -> str:
    return " to ".join(dict.fromkeys(f"{value:.1f}" for value in (min(values), max(values))))
