"""Intervals, percentiles and a two-sample test. Where the sample is too small for one, the answer is None."""

import math
import statistics
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import special

CONFIDENCE = 0.95


class Interval(NamedTuple):
    low: float
    high: float


class Estimate(NamedTuple):
    """An estimate of a mean. With one call the spread is unknown, and there are no degrees of freedom."""

    value: float
    standard_error: float
    freedom: int

    @staticmethod
    def of(values: Sequence[float]) -> "Estimate":
        error = statistics.stdev(values) / math.sqrt(len(values)) if len(values) > 1 else 0
        return Estimate(statistics.fmean(values), error, len(values) - 1)

    def interval(self) -> Interval | None:
        """The two-sided confidence interval, by Student's t."""
        if not self.freedom:
            return None
        half = _t_quantile(self.freedom, (1 + CONFIDENCE) / 2) * self.standard_error
        return Interval(self.value - half, self.value + half)


def least_n(percent: float) -> int:
    """With fewer calls than this, not one is expected above the percentile."""
    return round(100 / (100 - percent))


def percentile(values: Sequence[float], percent: float) -> float | None:
    """Interpolated between the two nearest calls, as NumPy and spreadsheets do."""
    return float(np.percentile(values, percent)) if len(values) >= least_n(percent) else None


def median_interval(values: Sequence[float]) -> Interval | None:
    """The median's confidence interval, from the order statistics, so for any distribution. It needs six calls."""
    ordered, n = sorted(values), len(values)
    outside = sum(special.bdtr(count, n, 0.5) <= (1 - CONFIDENCE) / 2 for count in range(n))
    return Interval(ordered[outside - 1], ordered[n - outside]) if outside else None


def prediction_bound(values: Sequence[float], percent: float) -> float:
    """The bound that the next call stays under with this probability, if times are normal. It needs two calls."""
    spread = statistics.stdev(values) * math.sqrt(1 + 1 / len(values))
    return statistics.fmean(values) + _t_quantile(len(values) - 1, percent / 100) * spread


def chance_of_excess(new: Estimate, old: Estimate, factor: float) -> float | None:
    """Welch's one-sided p: the chance of seeing `new` this large, were it really `factor` times `old`."""
    if not new.freedom or not old.freedom:
        return None
    excess = new.value - factor * old.value
    variances = new.standard_error**2, (factor * old.standard_error) ** 2
    if not any(variances):
        return float(excess <= 0)
    freedom = sum(variances) ** 2 / (variances[0] ** 2 / new.freedom + variances[1] ** 2 / old.freedom)
    return float(special.stdtr(freedom, -excess / math.sqrt(sum(variances))))


def effect_size(new: Sequence[float], old: Sequence[float]) -> float | None:
    """Hedges' g: the difference of the means, in pooled standard deviations."""
    if min(len(new), len(old)) < 2:
        return None
    freedom = len(new) + len(old) - 2
    pooled = math.sqrt(sum((len(side) - 1) * statistics.variance(side) for side in (new, old)) / freedom)
    return (statistics.fmean(new) - statistics.fmean(old)) / pooled * (1 - 3 / (4 * freedom - 1)) if pooled else None


def _t_quantile(freedom: int, probability: float) -> float:
    return float(special.stdtrit(freedom, probability))
