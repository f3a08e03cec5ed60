"""What a report is made from: the runs, their figures, and each comparison between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from pqpico.analysis.judging.reconcile import Reconciliation, reconcile
from pqpico.analysis.presenting.report.blocks import Heading
from pqpico.analysis.reading.runs import PAPER, build_labels, label, unusual_build
from pqpico.analysis.statistics import costs
from pqpico.analysis.statistics.costs import Cost
from pqpico.analysis.statistics.energy import Supply
from pqpico.analysis.statistics.figures import Figures
from pqpico.analysis.statistics.summary import summarise
from pqpico.runs.folder import Run
from pqpico.runs.key import RowKey
from pqpico.runs.samples import Sample, grouped


class Options(NamedTuple):
    supply: Supply = Supply()
    deadlines_s: Sequence[float] = (0.1, 0.5, 1)


@dataclass(frozen=True)
class Entry:
    """One run in the report, with its figures."""

    run: Run
    figures: list[Figures]

    @property
    def name(self) -> str:
        return label(self.run)

    @property
    def is_the_papers(self) -> bool:
        """Decided by its path, since a user's folder may also be called `paper`."""
        return self.run.path.resolve() == PAPER.resolve()

    @property
    def source(self) -> str:
        """What to call its figures. Only our own image on a board is `hardware`."""
        return "projection" if self.run.record.is_projection else self.run.record.source

    @property
    def cycles_per_ms(self) -> float:
        return self.run.record.clock_mhz * 1000

    @cached_property
    def costs(self) -> list[Cost]:
        return costs.of_run(self.run, [(row, self.samples(row)) for row in self.figures])

    def samples(self, row: Figures) -> list[Sample]:
        return self._groups.get(row.key, [])

    def comparable_with(self, measured: "Entry") -> list[Figures]:
        """The rows to compare. Builds unlike the paper's are left out, or they would look like simulation errors."""
        others = {image.name for image in self.run.record.images if unusual_build(image.settings)}
        return [row for row in self.figures if not measured.is_the_papers or row.image not in others]

    def implementation(self, row: Figures) -> str:
        return f"{row.scheme}:{row.impl} {self._builds.get(row.image, '')}".rstrip()

    @cached_property
    def _groups(self) -> dict[RowKey, list[Sample]]:
        return grouped(self.run.samples())

    @cached_property
    def _builds(self) -> dict[str, str]:
        return build_labels(self.run)


@dataclass(frozen=True)
class Comparison:
    simulated: Entry
    measured: Entry
    result: Reconciliation

    @property
    def measured_title(self) -> str:
        return "Published" if self.measured.is_the_papers else self.measured.source.capitalize()


@dataclass(frozen=True)
class Contents:
    entries: list[Entry]
    """The runs that were asked for."""
    comparisons: list[Comparison]
    options: Options = field(default_factory=Options)

    @staticmethod
    def of(runs: Sequence[Run], options: Options | None = None) -> "Contents":
        """With no measured run among them, the simulated ones are compared with the paper."""
        entries = [Entry(run, summarise(run)) for run in {run.path.resolve(): run for run in runs}.values()]
        measured = [entry for entry in entries if entry.run.record.source != "simulated"]
        if not measured:
            paper = Run.open(PAPER)
            measured = [Entry(paper, summarise(paper))]
        comparisons = [
            Comparison(ours, theirs, reconcile(ours.run, theirs.run, (ours.comparable_with(theirs), theirs.figures)))
            for ours in entries
            if ours.source == "simulated"
            for theirs in measured
        ]
        return Contents(entries, [item for item in comparisons if item.result.rows], options or Options())

    @property
    def all_entries(self) -> list[Entry]:
        extra = {
            item.measured.run.path: item.measured for item in self.comparisons if item.measured not in self.entries
        }
        return [*self.entries, *extra.values()]

    def heading(self, entry: Entry) -> Iterator[Heading]:
        """Yields a heading with the run's name, if the report has several runs."""
        if len(self.entries) > 1:
            yield Heading(entry.name, entry.source)


def title(scheme: str, impl: str) -> str:
    """Reference implementations go by the scheme's name alone."""
    return scheme.upper() + ("" if impl in ("clean", "mbedtls") else f":{impl}")


def operation_title(row: Figures) -> str:
    return row.operation + (f", {row.msg_bytes:,} bytes" if row.msg_bytes is not None else "")
