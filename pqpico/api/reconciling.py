"""Simulated cycles against measured ones."""

import os
from dataclasses import dataclass, replace

from pqpico import limits, units
from pqpico.analysis.judging import reconcile as analysis
from pqpico.analysis.judging.reconcile import Reconciliation
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath, Texts
from pqpico.api.failures import Judged, our_errors
from pqpico.api.runs import open_run
from pqpico.catalog import selection
from pqpico.errors import CheckError, InputError


@dataclass(frozen=True, kw_only=True)
class ReconcileResult(Reconciliation, Judged):
    tolerance_percent: float

    @property
    def problem(self) -> str | None:
        if failed := [f"{item.scheme}:{item.impl} in {item.run}" for item in self.failed]:
            return f"Do not rely on this comparison. Calls or checks failed for {', '.join(failed)}."
        missing = [f"{name} is incomplete. Finish it with --resume." for name in self.incomplete]
        missing += [f"{item.scheme}:{item.impl} {item.operation}: {item.reason}." for item in self.lost]
        if missing:
            return "\n".join(["This comparison leaves calls out.", *missing])
        outside = [f"{row.scheme} {row.operation}" for row in self.rows if row.worst_percent > self.tolerance_percent]
        return f"Outside the tolerance of {self.tolerance_percent:g}%: {', '.join(outside)}." if outside else None


@our_errors()
def reconcile(
    simulated: AnyPath, measured: AnyPath, *, tolerance: float | str = 3, only: Texts = None
) -> ReconcileResult:
    """Compares a simulated run with a measured one, or with `"paper"`. `tolerance` is a percentage."""
    percent = arguments.amount("--tolerance", tolerance, units.parse_percent, limits.TOLERANCE_PERCENT)
    if percent < 0:
        raise arguments.wrong("--tolerance", tolerance, "0 or more")
    result = _narrowed(analysis.reconcile(open_run(simulated), open_run(measured)), arguments.texts("--only", only))
    if not result.rows:
        reasons = "".join(f"\n{item.scheme} {item.operation}: {item.reason}." for item in result.skipped + result.lost)
        kind = CheckError if result.failed or result.lost else InputError
        raise kind(f"{os.fspath(simulated)} and {os.fspath(measured)} have no operation that can be compared.{reasons}")
    return ReconcileResult(**vars(result), tolerance_percent=percent)


def _narrowed(result: Reconciliation, selectors: list[str]) -> Reconciliation:
    names = [(row.scheme, row.impl) for row in result.rows]
    names += [(row.scheme, row.impl) for row in result.skipped + result.lost]
    if not selectors or not names:
        return result
    chosen = selection.choose_all(selectors, names)
    return replace(
        result,
        rows=[row for row in result.rows if (row.scheme, row.impl) in chosen],
        skipped=[row for row in result.skipped if (row.scheme, row.impl) in chosen],
        failed=[row for row in result.failed if (row.scheme, row.impl) in chosen],
        lost=[row for row in result.lost if (row.scheme, row.impl) in chosen],
    )
