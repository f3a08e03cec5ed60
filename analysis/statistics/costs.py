"""What each implementation costs a device: time with its tail, RAM in full, flash, and bytes on the wire."""

import logging
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pqpico import catalog
from pqpico.analysis.reading.runs import build_labels
from pqpico.analysis.statistics import stats, tail
from pqpico.analysis.statistics.summary import Figures, summarise_with_samples
from pqpico.analysis.statistics.tail import Tail
from pqpico.catalog import Field, Scheme
from pqpico.images.footprint import Footprint, footprint
from pqpico.images.image import ImageRecord
from pqpico.images.settings import DEFAULT_MESSAGE_BYTES
from pqpico.protocol.messages import MOST_SRAM_INPUT_BYTES
from pqpico.runs.folder import Run
from pqpico.runs.record import RunRecord
from pqpico.runs.samples import Sample

log = logging.getLogger(__name__)

MULTIPLIERS = (1, 32)

DEVICE_CLASSES = {"Class 1": (10 * 1024, 100 * 1024), "Class 2": (50 * 1024, 250 * 1024)}
"""RAM and flash, by RFC 7228, table 1. Class 0 has much less than Class 1, and no figure."""

KINDS = {
    "kem": "Key encapsulation",
    "signature": "Signatures",
    "key_agreement": "Key agreement",
    "encryption": "Public-key encryption",
    "aead": "Authenticated encryption",
    "hash": "Hashes",
}

_NOT_BUFFERED = ("coins", "ctx", "ad")
_SENT = ("pk", "ct", "sig")


@dataclass(frozen=True)
class Timing:
    """In cycles."""

    mean: float
    p99: float
    basis: str
    """Where p99 comes from."""
    tail: Tail | None = None

    def plus(self, cycles: float, basis: str) -> "Timing":
        later = self.tail and replace(self.tail, first_try=self.tail.first_try + cycles)
        return Timing(self.mean + cycles, self.p99 + cycles, f"{self.basis}; {basis}", later)


@dataclass(frozen=True)
class OperationCost:
    figures: Figures
    timings: dict[int, Timing]
    """By the cycles that a multiplication takes. Empty if no call was timed."""


class Ram(NamedTuple):
    stack: int
    heap: int
    buffers: int
    """The keys and the other inputs and outputs."""
    static: int

    @property
    def total(self) -> int:
        return sum(self)


@dataclass(frozen=True)
class Cost:
    """Of one implementation, built one way and measured in one place."""

    scheme: Scheme
    impl: str
    build: str
    """Empty, unless there are several builds of the implementation."""
    image: ImageRecord | None
    """None for someone else's binary."""
    source: str
    clock_mhz: float
    multiplier: int
    passed: bool
    operations: list[OperationCost]
    conditions: str = ""
    """How the run differed from a warm RP2040, other than in its clock and its multiplier."""
    finished: bool = True
    """False if the run was stopped before all of this image's checks and calls were done."""

    def __str__(self) -> str:
        return f"{self.scheme.name}:{self.impl} {self.build}".rstrip()

    def sizes_of(self, operation: str) -> list[OperationCost]:
        """One for each length of message, shortest first."""
        found = (item for item in self.operations if item.figures.operation == operation)
        return sorted(found, key=lambda item: item.figures.msg_bytes or 0)

    def usual(self, operation: str) -> OperationCost | None:
        return next(iter(self.sizes_of(operation)), None)

    def timing(self, item: OperationCost | None) -> Timing | None:
        """On the chip that was measured."""
        return item.timings.get(self.multiplier) if item else None

    def ram(self, figures: Figures) -> Ram | None:
        """Of a device that does this operation alone."""
        if figures.stack_bytes is None:
            return None
        linked = link([(self, [figures.operation])])
        buffers = buffer_bytes(self.scheme, figures.operation, figures.msg_bytes)
        return Ram(
            int(figures.stack_bytes), int(figures.heap_bytes or 0), buffers, linked.static_ram_bytes if linked else 0
        )


def link(needs: Sequence[tuple[Cost, Sequence[str]]]) -> Footprint | None:
    """Of a program with only these operations, and the keys that they keep in flash. None for others' binaries.

    A run with no link for each operation has only the sizes of whole schemes.
    """
    images = [
        (cost.image, [name for name in names if name in cost.scheme.operations]) for cost, names in needs if cost.image
    ]
    if len(images) < len(needs):
        return None
    sizes = {image.name: image.sizes for image, _ in images}.values()
    code = footprint(images) or Footprint(
        sum(item.flash_bytes for item in sizes), sum(item.static_ram_bytes for item in sizes)
    )
    keys = {
        (cost.scheme.name, field.name): field.min_bytes
        for cost, names in needs
        for name in names
        for field in cost.scheme.all_operations[name].inputs
        if field.min_bytes > MOST_SRAM_INPUT_BYTES
    }
    return code._replace(flash_bytes=code.flash_bytes + sum(keys.values()))


def field_bytes(scheme: Scheme, field: Field, msg_bytes: int | None) -> int:
    """The room that a field takes beside a message of this length."""
    grows = field.name == "msg" or (scheme.kind, field.name) == ("aead", "ct")
    if field.max_bytes is None or (grows and field.min_bytes != field.max_bytes):
        return field.min_bytes + (msg_bytes or 0)
    return field.max_bytes


def buffer_bytes(scheme: Scheme, name: str, msg_bytes: int | None) -> int:
    """A very large key, or a long message such as a firmware image, is read where it lies in flash."""
    operation = scheme.operations[name]
    inputs = (
        size
        for field in operation.inputs
        if field.name not in _NOT_BUFFERED
        and (size := field_bytes(scheme, field, msg_bytes))
        <= (DEFAULT_MESSAGE_BYTES if field.name == "msg" else MOST_SRAM_INPUT_BYTES)
    )
    return sum(inputs) + sum(field_bytes(scheme, field, msg_bytes) for field in operation.outputs)


def wire_bytes(scheme: Scheme, operations: Iterable[str], msg_bytes: int | None = None) -> dict[str, int]:
    """What the operations send or receive. A verifier has its public key from the factory."""
    return {
        field.name: field_bytes(scheme, field, msg_bytes)
        for operation in (scheme.all_operations[name] for name in operations)
        for field in (*operation.inputs, *operation.outputs)
        if field.name in _SENT and (operation.name, field.name) != ("verify", "pk")
    }


def of_run(run: Run, rows: Sequence[tuple[Figures, list[Sample]]] | None = None) -> list[Cost]:
    """`rows` are the run's summary, for a caller that has it already."""
    record, builds, conditions = run.record, build_labels(run), _conditions(run.record)
    schemes = record.schemes or {item.scheme.name: item.scheme for item in catalog.load()}
    images = {image.name: image for image in record.images}
    multiplier = record.timing_model.multiply_cycles if record.timing_model else 1
    found: dict[tuple[str, str, str], Cost] = {}
    for figures, samples in summarise_with_samples(run) if rows is None else rows:
        scheme, image = schemes.get(figures.scheme), images.get(figures.image)
        if scheme is None or figures.operation not in scheme.all_operations:
            log.warning("Warning: %s %s is left out, since pqpico does not know it.", figures.scheme, figures.operation)
            continue
        cost = Cost(
            scheme=scheme,
            impl=figures.impl,
            build=builds.get(figures.image, ""),
            image=image,
            source="projection" if record.is_projection else record.source,
            clock_mhz=record.clock_mhz,
            multiplier=multiplier,
            passed=image not in record.failed_images,
            operations=[],
            conditions=conditions,
            finished=record.complete or figures.image in record.checks,
        )
        cost = found.setdefault((figures.scheme, figures.impl, figures.image), cost)
        cost.operations.append(OperationCost(figures, _timings(figures, samples, multiplier)))
    return list(found.values())


def joined(costs: Iterable[Cost]) -> list[Cost]:
    """Makes one of the same build in several runs, such as one for each length of message.

    Later figures win, and those of code that has since changed are dropped."""
    found: dict[tuple[object, ...], Cost] = {}
    for cost in costs:
        build = cost.image and cost.image.settings.as_options()
        key = (cost.scheme.name, cost.impl, build, cost.source, cost.clock_mhz, cost.multiplier, cost.conditions)
        first = found.get(key, cost)
        if _is_other_code(first.image, cost.image):
            first = cost
        rows = {
            (item.figures.operation, item.figures.msg_bytes): item for item in (*first.operations, *cost.operations)
        }
        found[key] = replace(
            first,
            passed=first.passed and cost.passed,
            finished=first.finished and cost.finished,
            operations=list(rows.values()),
        )
    table = list(found.values())
    return [replace(cost, build=_told_apart(cost, table)) for cost in table]


def _is_other_code(old: ImageRecord | None, new: ImageRecord | None) -> bool:
    """Room for a longer message changes the image too, but not what it links."""
    if old is None or new is None:
        return False
    return old.sha256 != new.sha256 if old.settings == new.settings else old.parts != new.parts


def by_kind(table: Sequence[Cost]) -> dict[str, list[Cost]]:
    """By the kind's title."""
    titles = [KINDS.get(cost.scheme.kind, "Kernels and other operations") for cost in table]
    order = [name for name in dict.fromkeys([*KINDS.values(), *titles]) if name in titles]
    return {name: [cost for cost, its in zip(table, titles, strict=True) if its == name] for name in order}


def _told_apart(cost: Cost, table: Sequence[Cost]) -> str:
    """Its conditions, and whatever differs among the rows of its implementation."""

    def traits(item: Cost) -> tuple[str, ...]:
        build = item.image.settings.as_options() if item.image else ""
        return build, item.source, f"at {item.clock_mhz:g} MHz", f"--multiplier {item.multiplier}"

    namesakes = (traits(item) for item in table if (item.scheme.name, item.impl) == (cost.scheme.name, cost.impl))
    differing = (own for own, *others in zip(traits(cost), *namesakes, strict=True) if len(set(others)) > 1)
    return " ".join(filter(None, (*differing, cost.conditions)))


def _conditions(record: RunRecord) -> str:
    model, words = record.timing_model, ["--cache cold"] * bool(record.campaign and record.campaign.cache == "cold")
    if model and model.flash_wait_states is not None:
        words.append(f"--flash-wait-states {model.flash_wait_states}")
    elif model and model.fitted_to:
        words.append("calibrated")
    return " ".join(words)


def _timings(figures: Figures, samples: Sequence[Sample], multiplier: int) -> dict[int, Timing]:
    if figures.mean is None:
        return {}
    timed = [sample for sample in samples if sample.cycles is not None]
    if not timed:
        return {multiplier: Timing(figures.mean, figures.most or figures.mean, f"the slowest of {figures.n} calls")}
    counted = all(sample.multiplies is not None for sample in timed)
    return {
        other: _timing(
            [replace(item, cycles=(item.cycles or 0) + (other - multiplier) * (item.multiplies or 0)) for item in timed]
        )
        for other in (MULTIPLIERS if counted else (multiplier,))
    }


def _timing(samples: Sequence[Sample]) -> Timing:
    if model := tail.fit(samples):
        return Timing(model.mean, model.percentile(99), "computed from the rejections", model)
    cycles = [sample.cycles or 0 for sample in samples]
    mean = statistics.fmean(cycles)
    if (p99 := stats.percentile(cycles, 99)) is not None:
        return Timing(mean, p99, f"of {len(cycles)} calls")
    if len(cycles) == 1:
        return Timing(mean, mean, "one call")
    return Timing(mean, max(*cycles, stats.prediction_bound(cycles, 99)), f"predicted from {len(cycles)} calls")
