"""The regression gate: is NEW worse than OLD?"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pqpico.analysis.judging import changes, conditions, losses
from pqpico.analysis.judging.changes import METRICS, Change, Metric, Subject
from pqpico.analysis.judging.losses import Calls
from pqpico.analysis.reading.runs import build_labels, label
from pqpico.analysis.statistics.summary import summarise_with_samples
from pqpico.errors import InputError, suggestion
from pqpico.images.image import ImageRecord
from pqpico.runs.folder import Run
from pqpico.runs.samples import DOES_NOT_FIT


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
    """One of the two runs, narrowed to the implementations that were asked for."""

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
        calls = {Subject.of(row.key, builds): Calls(row, samples) for row, samples in rows}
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
            elif image.name not in record.checks:
                yield f"{key} has no record of its checks{where}."
        for name in dict.fromkeys(f"{key.scheme}:{key.impl}" for key in self.calls):
            if name in record.failed_rows:
                yield f"{name} has calls that its log marks as failed{where}."

    def misfit(self, key: Subject) -> Subject | None:
        """Finds the row, if any, which says that this operation does not fit.

        Such a row has no message size, and has no build if the image could not be linked."""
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
    conditions.check_timed_alike(old, new)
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
    images = ((before.images[key], image) for key, image in after.images.items() if key in before.images)
    result.differences.extend(conditions.differences(old, new, images))
    return result


def compare_implementations(
    run: Run,
    baseline: str,
    tolerance_percent: float,
    only: set[tuple[str, str]] | None = None,
    metrics: Collection[Metric] = METRICS,
) -> Comparison:
    """Compares each other implementation with the baseline of the same scheme, on the same inputs."""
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
        result.rows.extend(row for row in changes.of_calls(key, was, now, tolerance) if row.metric in metrics)
        records = before.run.record, after.run.record
        for loss in losses.between(was, now, records, metrics):
            (result.problems if loss.fails else result.notes).append(f"{key} {loss.clause}.")
    for base, key in dict.fromkeys((base.image, key.image) for base, key in pairs):
        if base in before.images and key in after.images:
            old_sizes, new_sizes = before.images[base].sizes, after.images[key].sizes
            sizes = (
                changes.exact(key, "flash", old_sizes.flash_bytes, new_sizes.flash_bytes, tolerance),
                changes.exact(key, "static", old_sizes.static_ram_bytes, new_sizes.static_ram_bytes, tolerance),
            )
            result.rows.extend(row for row in sizes if row.metric in metrics)
        elif (
            base in before.images and key not in {item.image for item in outgrown} and {"flash", "static"} & {*metrics}
        ):
            result.problems.append(f"{key} has no image in run.json, so its flash and static RAM are not known.")
    return result
