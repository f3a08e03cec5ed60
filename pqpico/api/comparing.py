"""The regression gate."""

from dataclasses import dataclass

from pqpico import limits, units
from pqpico.analysis.judging import compare as analysis
from pqpico.analysis.judging.changes import METRICS
from pqpico.analysis.judging.compare import Comparison
from pqpico.analysis.presenting import compare_markdown
from pqpico.analysis.statistics.summary import summarise
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath, Texts
from pqpico.api.failures import Judged, our_errors
from pqpico.api.runs import open_run
from pqpico.catalog import selection
from pqpico.errors import InputError


@dataclass(frozen=True)
class CompareResult(Comparison, Judged):
    @property
    def problem(self) -> str | None:
        worse = [f"{row}: {row.metric} is worse." for row in self.rows if row.verdict == "worse"]
        return "\n".join([*self.problems, *worse]) or None

    def to_markdown(self) -> str:
        """What the command prints, for a pull request."""
        return compare_markdown.render(self)


@our_errors()
def compare(
    old: AnyPath,
    new: AnyPath | None = None,
    *,
    baseline_impl: str | None = None,
    tolerance: float | str = 0.5,
    metric: Texts = None,
    only: Texts = None,
    strict: bool = False,
) -> CompareResult:
    """Judges whether cycles, stack, heap, static RAM or flash got worse by more than `tolerance` percent.

    It compares either two runs, or the other implementations in one run with `baseline_impl`.
    """
    percent = arguments.amount("--tolerance", tolerance, units.parse_percent, limits.TOLERANCE_PERCENT)
    if percent <= -100:
        raise InputError(f"--tolerance is {percent:g}, and must be a percentage above -100.")
    if (new is None) == (baseline_impl is None):
        raise InputError("Name two runs, OLD and NEW, or one run and --baseline-impl.")
    named = [arguments.choice("--metric", name, METRICS) for name in arguments.several(metric)]
    strict = arguments.flag("--strict", strict)

    runs = [open_run(old)] if new is None else [open_run(old), open_run(new)]
    chosen = None
    if selectors := arguments.texts("--only", only):
        chosen = selection.choose_all(selectors, [(row.scheme, row.impl) for run in runs for row in summarise(run)])
    if baseline_impl is None:
        result = analysis.compare(runs[0], runs[1], percent, chosen, named or METRICS)
    else:
        baseline = arguments.text("--baseline-impl", baseline_impl).lower()
        result = analysis.compare_implementations(runs[0], baseline, percent, chosen, named or METRICS)

    compared = {row.metric for row in result.rows}
    if (absent := [name for name in named if name not in compared]) and not result.problems:
        raise InputError(f"These runs have no figures of {' or '.join(absent)} to compare.")
    if strict:
        result.problems.extend(f"{row} has too few calls to tell." for row in result.rows if row.verdict == "unsure")
    return CompareResult(**vars(result))
