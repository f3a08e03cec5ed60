"""The regression gate: is NEW worse than OLD?"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

from pqpico.analysis.judging import losses
from pqpico.analysis.judging.losses import Calls
from pqpico.analysis.reading.runs import build_labels, label
from pqpico.analysis.statistics import stats, tail
from pqpico.analysis.statistics.summary import mean_cycles, pair, summarise_with_samples
from pqpico.errors import InputError, suggestion
from pqpico.images.image import ImageRecord
from pqpico.runs.folder import Run
from pqpico.runs.samples import DOES_NOT_FIT

Metric = Literal["cycles", "stack", "heap", "flash", "static"]
Verdict = Literal["worse", "unsure", "same", "better"]

METRICS: tuple[Metric, ...] = get_args(Metric)


@dataclass(frozen=True)
class Subject:
    scheme: str
    impl: str
    build: str
    """Empty, unless a run has several builds of the implementation."""
    operation: str = ""
    """Empty for what belongs to the whole image."""
    msg_bytes: int | None = None
    cache: str = ""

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


@dataclass(frozen=True)
class Comparison:
    old: str
    new: str
    tolerance_percent: float
    rows: list[Change]
    problems: list[str]
    """What fails the gate without a figure: a wrong answer, or an operation, a call or a column that was lost."""
    differences: list[str]
    notes: list[str]

    @property
    def passed(self) -> bool:
        return not self.problems and all(row.verdict != "worse" for row in self.rows)


class _Side(NamedTuple):
    run: Run
    images: dict[Subject, ImageRecord]
    calls: dict[Subject, Calls]

    @staticmethod
    def of(run: Run, only: set[tuple[str, str]] | None, beside: Run | None = None) -> "_Side":
        if not run.record.complete:
            raise InputError(f"{run.path} is incomplete, so it cannot be compared. Finish it with --resume.")
        builds = build_labels(run, beside)
        images = {Subject(item.scheme, item.impl, builds[item.name]): item for item in run.record.images}
        rows = summarise_with_samples(run)
        calls = {
            Subject(row.scheme, row.impl, builds.get(row.image, ""), row.operation, row.msg_bytes, row.cache): Calls(
                row, samples
            )
            for row, samples in rows
        }
        if len(calls) < len(rows):
            raise InputError(f"{run.path} has rows of one operation in two images that no build option tells apart.")
        return _Side(
            run,
            {key: item for key, item in images.items() if only is None or (key.scheme, key.impl) in only},
            {key: item for key, item in calls.items() if only is None or (key.scheme, key.impl) in only},
        )

    def failed_checks(self, where: str = "") -> Iterator[str]:
        record = self.run.record
        for key, image in self.images.items():
            if image in record.failed_images:
                yield f"{key} failed its checks{where}."
        for name in dict.fromkeys(f"{key.scheme}:{key.impl}" for key in self.calls):
            if name in record.failed_rows:
                yield f"{name} has calls that its log marks as failed{where}."

    def misfit(self, key: Subject) -> Subject | None:
        """The row that says that this operation does not fit. It has no message size, and no build if none linked."""
        for other, calls in self.calls.items():
            is_same = (other.scheme, other.impl, other.operation) == (key.scheme, key.impl, key.operation)
            if is_same and calls.figures.failure == DOES_NOT_FIT and other.build in (key.build, ""):
                return other
        return None


def compare(
    old: Run,
    new: Run,
    tolerance_percent: float,
    only: set[tuple[str, str]] | None = None,
    metrics: Collection[Metric] = METRICS,
) -> Comparison:
    before, after = _Side.of(old, only, new), _Side.of(new, only, old)
    _check_timed_alike(old, new)
    pairs = [(key, key) for key in after.calls if key in before.calls]
    pairs += [(key, now) for key in before.calls if key not in after.calls and (now := after.misfit(key))]
    pairs += [(was, key) for key in after.calls if key not in before.calls and (was := before.misfit(key))]
    if not pairs:
        raise InputError(
            f"{old.path} and {new.path} have no row in common: "
            "no operation of one implementation, at the same message size and cache state."
        )
    result = _compare(before, after, pairs, tolerance_percent, metrics, label(old), label(new))
    result.problems.extend(before.failed_checks(" in the baseline"))
    matched_old, matched_new = map(set, zip(*pairs, strict=True))

    kept = {key.image for key in after.calls}
    gone = dict.fromkeys(key if key.image in kept else key.image for key in before.calls if key not in matched_old)
    rebuilt = {(key.scheme, key.impl) for key in kept}
    unlinked = {(str(item), item.settings.as_options()) for item in new.record.does_not_fit if not item.image}
    for key in gone:
        image = before.images.get(key)
        if image and (str(image), image.settings.as_options()) in unlinked:
            result.problems.append(f"{key} has no figures: does not fit.")
        elif image and (key.scheme, key.impl) in rebuilt:
            result.notes.append(f"{key} was not built, or is now the same binary as another build.")
        else:
            result.problems.append(f"{key} has vanished.")
    known = {key.image for key in before.calls}
    added = dict.fromkeys(key if key.image in known else key.image for key in after.calls if key not in matched_new)
    result.notes.extend(f"{key} is new, and has no baseline." for key in added)
    result.differences.extend(_differences(before, after))
    return result


def compare_implementations(
    run: Run,
    baseline: str,
    tolerance_percent: float,
    only: set[tuple[str, str]] | None = None,
    metrics: Collection[Metric] = METRICS,
) -> Comparison:
    """Each other implementation against the baseline of the same scheme, on the same inputs."""
    everything, chosen = _Side.of(run, None), _Side.of(run, only)
    if baseline not in (names := [key.impl for key in everything.calls]):
        raise InputError(f"{run.path} has no implementation {baseline!r}. {suggestion(baseline, names)}")
    pairs: list[tuple[Subject, Subject]] = []
    problems, notes, used = [], [], set()
    for other in dict.fromkeys([*(key.image for key in chosen.calls), *chosen.images]):
        if other.impl == baseline:
            continue
        bases = {key.image for key in everything.calls if (key.scheme, key.impl) == (other.scheme, baseline)}
        if not bases:
            notes.append(f"{other} is not compared: {baseline} does not implement {other.scheme}.")
            continue
        if (base := _built_alike(everything, other, bases)) is None:
            problems.append(f"{other} has no baseline: {baseline} has no such build.")
            continue
        used.add((base.scheme, base.impl))
        for key in (key for key in everything.calls if key.image == base):
            twin = replace(key, impl=other.impl, build=other.build)
            if now := twin if twin in chosen.calls else chosen.misfit(twin):
                pairs.append((key, now))
            elif everything.calls[key].figures.failure != DOES_NOT_FIT:
                problems.append(f"{twin} is missing, and {baseline} has it.")
        for key in (key for key in chosen.calls if key.image == other):
            twin = replace(key, impl=baseline, build=base.build)
            if twin not in everything.calls and chosen.calls[key].figures.failure != DOES_NOT_FIT:
                if was := everything.misfit(twin):
                    pairs.append((was, key))
                else:
                    problems.append(f"{key} has no baseline: {baseline} lacks it.")
    if not pairs and not problems:
        raise InputError(f"{run.path} has no other implementation of a scheme that {baseline} implements.")

    # In a sweep, a build that could not be linked has no row.
    linked = {(key.scheme, key.impl, image.settings) for key, image in everything.images.items()}
    for item in run.record.does_not_fit:
        is_chosen = any((key.scheme, key.impl) == (item.scheme, item.impl) for key in chosen.images)
        if is_chosen and not item.image and (item.scheme, baseline, item.settings) in linked:
            problems.append(item.sentence)
    result = _compare(everything, chosen, pairs, tolerance_percent, metrics, baseline, f"the others in {label(run)}")
    result.problems[:] = dict.fromkeys([*result.problems, *problems, *_Side.of(run, used).failed_checks()])
    result.notes.extend(notes)
    return result


def _built_alike(side: _Side, other: Subject, bases: set[Subject]) -> Subject | None:
    """The baseline's only build, or else the one with the options of `other`."""
    if len(bases) == 1 or other not in side.images:
        return min(bases, key=lambda base: base.build)
    options = side.images[other].settings.as_options()
    return next((base for base in bases if base.build == options), None)


def _compare(
    before: _Side,
    after: _Side,
    pairs: Sequence[tuple[Subject, Subject]],
    tolerance: float,
    metrics: Collection[Metric],
    old: str,
    new: str,
) -> Comparison:
    result = Comparison(old, new, tolerance, [], list(after.failed_checks()), [], [])
    outgrown = {
        key
        for base, key in pairs
        if after.calls[key].figures.failure == DOES_NOT_FIT and before.calls[base].figures.failure != DOES_NOT_FIT
    }
    for key, calls in after.calls.items():
        if key in outgrown or calls.figures.failure not in ("", DOES_NOT_FIT):
            result.problems.append(f"{key} has no figures: {calls.figures.failure.replace('_', ' ')}.")
    for base, key in pairs:
        was, now = before.calls[base], after.calls[key]
        if now.figures.failure and was.figures.failure != now.figures.failure:
            continue
        if was.figures.failure:
            remarks = result.notes if was.figures.failure == DOES_NOT_FIT else result.problems
            remarks.append(f"{key} has no baseline: {was.figures.failure.replace('_', ' ')}.")
            continue
        result.rows.extend(row for row in _changes(key, was, now, tolerance) if row.metric in metrics)
        records = before.run.record, after.run.record
        for loss in losses.between(was, now, records, metrics):
            (result.problems if loss.fails else result.notes).append(f"{key} {loss.clause}.")
    for base, key in dict.fromkeys((base.image, key.image) for base, key in pairs):
        if base in before.images and key in after.images:
            old_sizes, new_sizes = before.images[base].sizes, after.images[key].sizes
            sizes = (
                _change(key, "flash", old_sizes.flash_bytes, new_sizes.flash_bytes, tolerance),
                _change(key, "static", old_sizes.static_ram_bytes, new_sizes.static_ram_bytes, tolerance),
            )
            result.rows.extend(row for row in sizes if row.metric in metrics)
        elif (
            base in before.images and key not in {item.image for item in outgrown} and {"flash", "static"} & {*metrics}
        ):
            result.problems.append(f"{key} has no image in run.json, so its flash and static RAM are not known.")
    return result


def _check_timed_alike(old: Run, new: Run) -> None:
    records = old.record, new.record
    if records[0].source != records[1].source:
        raise InputError(
            f"{old.path} is {records[0].source} and {new.path} is {records[1].source}, so their timing models differ. "
            "`pqpico reconcile` compares simulated runs with measured ones."
        )
    models = [item.timing_model.model_dump(exclude={"fitted_to"}) if item.timing_model else {} for item in records]
    differing = [name for name in models[0] | models[1] if models[0].get(name) != models[1].get(name)]
    differing += ["the simulator's rules"] * (records[0].timing_rules != records[1].timing_rules)
    if differing:
        raise InputError(
            f"{old.path} and {new.path} have different timing models ({', '.join(differing)}), so a change in cycles "
            "would say nothing about the code. Measure both with the same pqpico and options."
        )


def _change(key: Subject, metric: Metric, old: float, new: float, tolerance: float) -> Change:
    """Taking both figures as exact."""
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


def _changes(key: Subject, old: Calls, new: Calls, tolerance: float) -> Iterator[Change]:
    paired = pair(old.samples, new.samples)
    if paired:
        change = _change(key, "cycles", *mean_cycles(paired), tolerance)
        yield replace(change, basis="paired", n_old=len(paired), n_new=len(paired))
    elif old.figures.n and new.figures.n:
        yield _tested(key, old, new, tolerance)

    metrics: tuple[Metric, ...] = ("stack", "heap")
    for metric in metrics:
        column = f"{metric}_bytes"
        if getattr(old.figures, column) is not None and getattr(new.figures, column) is not None:
            sides = zip(*paired, strict=True) if paired else ([old.figures], [new.figures])
            was, now = (max(getattr(item, column) or 0 for item in side) for side in sides)
            yield _change(key, metric, was, now, tolerance)


def _tested(key: Subject, old: Calls, new: Calls, tolerance: float) -> Change:
    """Worse, or within the tolerance, only if a one-sided test says so. Between the two it is unsure."""
    tails = tail.fit(old.samples), tail.fit(new.samples)
    if tails[0] and tails[1]:  # which takes the luck of the rejections out of both means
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
        _change(key, "cycles", was.value, now.value, tolerance),
        verdict=verdict,
        basis="signing model" if all(tails) else "two-sample",
        n_old=old.figures.n,
        n_new=new.figures.n,
        p_value=p_value,
        effect_size=effect,
    )


def _differences(before: _Side, after: _Side) -> Iterator[str]:
    """Yields each setting, other than the code, in which the two runs differ."""

    def facts(side: _Side, key: Subject | None) -> dict[str, object]:
        record = side.run.record
        if key is None:
            return {"clock_mhz": record.clock_mhz, "seed": record.seed}
        return side.images[key].tools | side.images[key].settings.model_dump(exclude={"clock_mhz", "message_bytes"})

    found: dict[str, None] = {}
    for key in (None, *(key for key in after.images if key in before.images)):
        was, now = facts(before, key), facts(after, key)
        for name in was.keys() & now.keys():
            if was[name] != now[name]:
                found[f"{name}: {_shown(was[name])}, now {_shown(now[name])}"] = None
    yield from sorted(found)


def _shown(value: object) -> str:
    return "none" if value in (None, "", ()) else str(value)
