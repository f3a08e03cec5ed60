"""What each implementation costs a device: time with its tail, RAM in full, flash, and bytes on the wire."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pqpico import catalog
from pqpico.analysis.reading.runs import build_labels
from pqpico.analysis.statistics.figures import Figures
from pqpico.analysis.statistics.sizes import buffer_bytes
from pqpico.analysis.statistics.summary import summarise_with_samples
from pqpico.analysis.statistics.timings import Timing, by_multiplier
from pqpico.catalog import Operation, Scheme
from pqpico.images.footprint import Footprint, footprint
from pqpico.images.image import ImageRecord
from pqpico.protocol.messages import MOST_SRAM_INPUT_BYTES
from pqpico.runs.folder import Run
from pqpico.runs.key import RowKey
from pqpico.runs.record import OWN_SCHEME, RunRecord
from pqpico.runs.samples import Sample

log = logging.getLogger(__name__)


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


@dataclass(frozen=True)
class OperationCost:
    figures: Figures
    timings: dict[int, Timing]
    """The timing for each multiplier, by the cycles that a multiplication takes. Empty if no call was timed."""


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
    """The costs of one implementation, built one way and measured in one place."""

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

    @property
    def cores(self) -> int:
        return self.image.cores if self.image else 1

    def sizes_of(self, operation: str) -> list[OperationCost]:
        """The operation's cost at each length of message, shortest first."""
        found = (item for item in self.operations if item.figures.operation == operation)
        return sorted(found, key=lambda item: item.figures.msg_bytes or 0)

    def usual(self, operation: str) -> OperationCost | None:
        return next(iter(self.sizes_of(operation)), None)

    def timing(self, item: OperationCost | None) -> Timing | None:
        """The operation's timing on the chip that was measured."""
        return item.timings.get(self.multiplier) if item else None

    def ram(self, figures: Figures) -> Ram | None:
        """The RAM that a device needs if it does only this operation."""
        if figures.stack_bytes is None:
            return None
        linked = link([(self, [figures.operation])])
        buffers = buffer_bytes(self.scheme, figures.operation, figures.msg_bytes)
        return Ram(
            int(figures.stack_bytes), int(figures.heap_bytes or 0), buffers, linked.static_ram_bytes if linked else 0
        )


def link(needs: Sequence[tuple[Cost, Sequence[str]]]) -> Footprint | None:
    """The size of a program with only these operations, and the keys that they keep in flash.

    None for someone else's binary. If the run did not link each operation alone, whole schemes are counted.
    """
    images = [
        (cost.image, [name for name in names if name in cost.scheme.operations])
        for cost, names, *_ in needs
        if cost.image
    ]
    if len(images) < len(needs):
        return None
    sizes = {image.name: image.sizes for image, _ in images}.values()
    code = footprint(images) or Footprint(
        sum(item.flash_bytes for item in sizes), sum(item.static_ram_bytes for item in sizes)
    )
    keys = {
        (cost.scheme.name, field.name): field.min_bytes
        for cost, names, *_ in needs
        for name in names
        for field in cost.scheme.all_operations[name].inputs
        if field.min_bytes > MOST_SRAM_INPUT_BYTES
    }
    return code._replace(flash_bytes=code.flash_bytes + sum(keys.values()))


def of_run(run: Run, rows: Sequence[tuple[Figures, list[Sample]]] | None = None) -> list[Cost]:
    """`rows` are the run's summary, for a caller that has it already."""
    record, builds, conditions = run.record, build_labels(run), _conditions(run.record)
    schemes = record.schemes or {item.scheme.name: item.scheme for item in catalog.load()}
    images = {image.name: image for image in record.images}
    multiplier = record.timing_model.multiply_cycles if record.timing_model else 1
    found: dict[RowKey, Cost] = {}
    rows = summarise_with_samples(run) if rows is None else rows
    schemes = {OWN_SCHEME: _own_program(row.operation for row, _ in rows if row.scheme == OWN_SCHEME)} | schemes
    for figures, samples in rows:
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
        cost = found.setdefault(figures.key.whole_image, cost)
        cost.operations.append(OperationCost(figures, by_multiplier(figures, samples, multiplier, cost.cores)))
    return list(found.values())


def _own_program(functions: Iterable[str]) -> Scheme:
    """Stands for the program that `exec` ran. Its operations are the functions that were measured."""
    operations = (Operation(name=name, inputs=(), outputs=(), typical_ms=0, paper_runs=0) for name in functions)
    return Scheme.of_program(OWN_SCHEME, OWN_SCHEME, "kernel", operations)


def joined(costs: Iterable[Cost]) -> list[Cost]:
    """Merges the costs of the same build from several runs, such as a run for each length of message.

    Later figures replace earlier ones. If the code changed between the runs, all the earlier ones are dropped."""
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
    """Whether the code differs. Room for a longer message changes the hash too, so then the linked parts decide."""
    if old is None or new is None:
        return False
    return old.sha256 != new.sha256 if old.settings == new.settings else old.parts != new.parts


def by_kind(table: Sequence[Cost]) -> dict[str, list[Cost]]:
    """Groups the costs under the title of each kind of scheme."""
    titles = [KINDS.get(cost.scheme.kind, "Kernels and other operations") for cost in table]
    order = [name for name in dict.fromkeys([*KINDS.values(), *titles]) if name in titles]
    return {name: [cost for cost, its in zip(table, titles, strict=True) if its == name] for name in order}


def _told_apart(cost: Cost, table: Sequence[Cost]) -> str:
    """A label with the cost's conditions, and each trait in which its implementation's other rows differ."""

    def traits(item: Cost) -> tuple[str, ...]:
        build = item.image.settings.as_options() if item.image else ""
        return build, item.source, f"at {item.clock_mhz:g} MHz", f"--multiplier {item.multiplier}"

    namesakes = (traits(item) for item in table if (item.scheme.name, item.impl) == (cost.scheme.name, cost.impl))
    differing = (own for own, *others in zip(traits(cost), *namesakes, strict=True) if len(set(others)) > 1)
    return " ".join(filter(None, (*differing, cost.conditions)))


def _conditions(record: RunRecord) -> str:
    model = record.timing_model
    words = ["--cache cold"] if record.campaign and record.campaign.cache == "cold" else []
    if model and model.flash_wait_states is not None:
        words.append(f"--flash-wait-states {model.flash_wait_states}")
    elif model and model.fitted_to:
        words.append("calibrated")
    return " ".join(words)
