"""Judges whether one figure got worse: exactly, on paired calls, or by a statistical test."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, get_args

from pqpico.analysis.judging.losses import Calls
from pqpico.analysis.statistics import stats, tail
from pqpico.analysis.statistics.pairing import mean_cycles, pair
from pqpico.runs.key import RowKey

Metric = Literal["cycles", "stack", "heap", "flash", "static"]


Verdict = Literal["worse", "unsure", "same", "better"]


METRICS: tuple[Metric, ...] = get_args(Metric)


@dataclass(frozen=True)
class Subject:
    """What a change is of. It is a RowKey as a reader sees it, with the build's options for the image's name.

    Rows are matched across two runs by this, since the same build may have another name in each."""

    scheme: str
    impl: str
    build: str
    """Empty, unless a run has several builds of the implementation."""
    operation: str = ""
    """Empty for what belongs to the whole image."""
    msg_bytes: int | None = None
    cache: str = ""

    @staticmethod
    def of(key: RowKey, builds: Mapping[str, str]) -> "Subject":
        """`builds` has the options of each image, by its name."""
        return Subject(key.scheme, key.impl, builds.get(key.image, ""), key.operation, key.msg_bytes, key.cache)

    @property
    def image(self) -> "Subject":
        return Subject(self.scheme, self.impl, self.build)

    def __str__(self) -> str:
        message = "" if self.msg_bytes is None else f"({self.msg_bytes:,} bytes)"
        return " ".join(filter(None, (f"{self.scheme}:{self.impl}", self.build, self.operation, message)))


@dataclass(frozen=True, kw_only=True)
class Change(Subject):
    metric: Metric
    old: float
    new: float
    change_percent: float | None
    """None if it grew from nothing."""
    ratio: float | None
    """Old over new: how many times faster or smaller."""
    verdict: Verdict
    basis: Literal["exact", "paired", "two-sample", "signing model"] = "exact"
    n_old: int | None = None
    n_new: int | None = None
    p_value: float | None = None
    effect_size: float | None = None


def exact(key: Subject, metric: Metric, old: float, new: float, tolerance: float) -> Change:
    """The change between two figures that have no sampling error."""
    is_worse, is_better = 100 * new > (100 + tolerance) * old, 100 * new < (100 - max(tolerance, 0)) * old
    return Change(
        **vars(key),
        metric=metric,
        old=round(old, 1),
        new=round(new, 1),
        change_percent=round(100 * (new / old - 1), 3) if old else None if new else 0,
        ratio=round(old / new, 4) if new else None,
        verdict="worse" if is_worse else "better" if is_better else "same",
    )


def of_calls(key: Subject, old: Calls, new: Calls, tolerance: float) -> Iterator[Change]:
    paired = pair(old.samples, new.samples)
    if paired:
        change = exact(key, "cycles", *mean_cycles(paired), tolerance)
        yield replace(change, basis="paired", n_old=len(paired), n_new=len(paired))
    elif old.figures.n and new.figures.n:
        yield _tested(key, old, new, tolerance)

    metrics: tuple[Metric, ...] = ("stack", "heap")
    for metric in metrics:
        column = f"{metric}_bytes"
        if getattr(old.figures, column) is not None and getattr(new.figures, column) is not None:
            sides = zip(*paired, strict=True) if paired else ([old.figures], [new.figures])
            was, now = (max(getattr(item, column) or 0 for item in side) for side in sides)
            yield exact(key, metric, was, now, tolerance)


def _tested(key: Subject, old: Calls, new: Calls, tolerance: float) -> Change:
    """For calls that do not pair. The verdict is "unsure" unless a one-sided test settles it either way."""
    tails = tail.fit(old.samples), tail.fit(new.samples)
    if tails[0] and tails[1]:  # the model takes the luck of the rejections out of both means
        was, now, effect = tails[0].estimate(), tails[1].estimate(), None
    else:
        was, now = old.figures.estimate(), new.figures.estimate()
        effect = stats.effect_size(*([item.cycles for item in side.samples if item.cycles] for side in (new, old)))
    alpha = 1 - stats.CONFIDENCE
    p_value = stats.chance_of_excess(now, was, 1 + tolerance / 100)
    verdict: Verdict = "unsure"
    if p_value is not None and p_value < alpha:
        verdict = "worse"
    elif p_value is not None and p_value > 1 - alpha:
        p_better = stats.chance_of_excess(was, now, 1 + max(tolerance, 0) / 100)
        verdict = "better" if p_better is not None and p_better < alpha else "same"
    return replace(
        exact(key, "cycles", was.value, now.value, tolerance),
        verdict=verdict,
        basis="signing model" if all(tails) else "two-sample",
        n_old=old.figures.n,
        n_new=new.figures.n,
        p_value=p_value,
        effect_size=effect,
    )
