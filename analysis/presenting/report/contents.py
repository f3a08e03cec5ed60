"""What a report is made from: the runs, their figures, and each comparison between them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from pqpico.analysis.judging.reconcile import Reconciliation, reconcile
from pqpico.analysis.presenting.columns import Name, tag
from pqpico.analysis.presenting.report.blocks import Heading
from pqpico.analysis.presenting.report.quantities import Line, Quantity
from pqpico.analysis.reading.runs import PAPER, build_labels, label, unusual_build
from pqpico.analysis.statistics import costs
from pqpico.analysis.statistics.costs import Cost
from pqpico.analysis.statistics.energy import Supply
from pqpico.analysis.statistics.figures import Figures
from pqpico.analysis.statistics.shipped import ShippedRun
from pqpico.analysis.statistics.summary import summarise
from pqpico.images.image import ImageRecord
from pqpico.runs.folder import Run
from pqpico.runs.key import RowKey
from pqpico.runs.profile import Profile, profiles_in
from pqpico.runs.samples import Sample, grouped
from pqpico.table import Table


class Options(NamedTuple):
    supply: Supply = Supply()
    deadlines_s: Sequence[float] = (0.1, 0.5, 1)
    verdicts: Callable[[ImageRecord, str], Sequence[tuple[str, str]] | None] = lambda image, operation: None
    """What `ct` is known to find in an operation: each kind and function."""


@dataclass(frozen=True)
class Entry:
    """One run in the report, with its figures."""

    run: Run
    figures: list[Figures]
    number: int = 0
    """Its place in the report."""

    @staticmethod
    def of(run: Run, number: int) -> "Entry":
        if isinstance(run, ShippedRun):
            return Entry(run, [item.figures for cost in run.results.costs for item in cost.operations], number)
        return Entry(run, summarise(run), number)

    @property
    def name(self) -> str:
        return "pqpico's shipped results" if self.is_shipped else label(self.run)

    @property
    def argument(self) -> str:
        """What a command calls the run. A page is passed around, so it has no path from outside the working folder."""
        path = self.run.path.resolve()
        if self.is_the_papers:
            return "paper"
        return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else path.name

    @property
    def is_shipped(self) -> bool:
        return isinstance(self.run, ShippedRun)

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
        if isinstance(self.run, ShippedRun):
            return self.run.results.costs
        return costs.of_run(self.run, [(row, self.samples(row)) for row in self.figures])

    @cached_property
    def profiles(self) -> list[Profile]:
        return profiles_in(self.run.path)

    def line(self, row: Figures | RowKey) -> Line:
        return self._lines[row if isinstance(row, RowKey) else row.key][1]

    def line_id(self, row: Figures) -> str:
        return self._lines[row.key][0]

    def image(self, row: Figures) -> ImageRecord | None:
        return self._images.get(row.image)

    def compiler(self, row: Figures) -> str:
        return image.compiler if (image := self.image(row)) else "not stated"

    def tag(self, row: Figures) -> str:
        return tag(row.scheme, row.impl, self.compiler(row))

    def cell(self, row: Figures, text: str | None = None) -> Name:
        """The cell that names a row of these figures, and opens their detail."""
        return Name(text or self.implementation(row), self.tag(row), self.line_id(row))

    def table(self, name: str, headings: Sequence[str], text_columns: int, rows: Iterable[Sequence[str]]) -> Table:
        return sourced(Table.of(name, headings, text_columns, rows), self)

    def quantities(self, name: str, rows: Iterable[Figures], *columns: Quantity) -> Table:
        """A table with these quantities of each operation."""
        body = ((self.cell(row), operation_title(row), *(item.of(self.line(row)) for item in columns)) for row in rows)
        return self.table(name, ("Implementation", "Operation", *columns), 2, body)

    def samples(self, row: Figures) -> list[Sample]:
        return self._groups.get(row.key, [])

    def comparable_with(self, measured: "Entry") -> list[Figures]:
        """The rows to compare. Builds unlike the paper's are left out, or they would look like simulation errors."""
        others = {image.name for image in self.run.record.images if unusual_build(image.settings)}
        return [row for row in self.figures if not measured.is_the_papers or row.image not in others]

    def implementation(self, row: Figures) -> str:
        return f"{row.scheme}:{row.impl} {self._builds.get(row.image, '')}".rstrip()

    @cached_property
    def _images(self) -> dict[str, ImageRecord]:
        return {image.name: image for image in self.run.record.images}

    @cached_property
    def _lines(self) -> dict[RowKey, tuple[str, Line]]:
        known = {item.figures.key: (cost, cost.timing(item)) for cost in self.costs for item in cost.operations}
        clock_mhz = self.run.record.clock_mhz
        lines = {}
        for index, row in enumerate(self.figures):
            cost, timing = known.get(row.key, (None, None))
            has_percentiles = self.is_shipped or bool(self.samples(row))
            lines[row.key] = f"{self.number}-{index}", Line(row, clock_mhz, cost, timing, has_percentiles)
        return lines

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
    def left_out(self) -> list[Figures]:
        """The simulated operations that are not compared."""
        compared = {row.key for row in self.result.rows}
        return [row for row in self.simulated.figures if row.n and row.key not in compared]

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
        entries = [
            Entry.of(run, number) for number, run in enumerate({run.path.resolve(): run for run in runs}.values())
        ]
        measured = [entry for entry in entries if entry.run.record.source != "simulated"]
        if not measured:
            paper = Run.open(PAPER)
            measured = [Entry.of(paper, len(entries))]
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

    @cached_property
    def costs(self) -> list[Cost]:
        """All the runs' costs together, as `fit` takes them."""
        return costs.joined(cost for entry in self.entries for cost in entry.costs)

    def name(self, cost: Cost, operation: str) -> Name:
        """The cell that names one of `costs`, and opens the detail of this operation."""
        row = (cost.usual(operation) or cost.operations[0]).figures
        return self._entry_of[id(row)].cell(row, str(cost))

    @cached_property
    def _entry_of(self) -> dict[int, Entry]:
        """By identity, since a run and its replay can have equal figures."""
        return {id(row): entry for entry in self.entries for row in entry.figures}

    def heading(self, entry: Entry) -> Iterator[Heading]:
        """Yields a heading with the run's name, if the report has several runs."""
        if len(self.entries) > 1:
            yield Heading(entry.name, entry.source)


def sourced(table: Table, *entries: Entry) -> Table:
    """The table, saying that its figures are of these runs."""
    sources = ("published" if entry.is_the_papers else entry.source for entry in entries)
    clocks = (f"{entry.run.record.clock_mhz:g}" for entry in entries)
    return table._replace(source=" and ".join(dict.fromkeys(sources)), clock_mhz=" and ".join(dict.fromkeys(clocks)))


def title(scheme: str, impl: str) -> str:
    """Reference implementations go by the scheme's name alone."""
    return scheme.upper() + ("" if impl in ("clean", "mbedtls") else f":{impl}")


def operation_title(row: Figures) -> str:
    return row.operation + (f", {row.msg_bytes:,} bytes" if row.msg_bytes is not None else "")
