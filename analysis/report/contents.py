"""What a report is made from: the runs, their figures, and each comparison between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from pqpico.analysis.reconcile import Reconciliation, reconcile
from pqpico.analysis.runs import label, open_run
from pqpico.analysis.summary import Figures, summarise
from pqpico.runs.folder import Run


@dataclass(frozen=True)
class Entry:
    run: Run
    figures: list[Figures]

    @property
    def name(self) -> str:
        return label(self.run)

    @property
    def source(self) -> str:
        """What to call its figures. Only our own image on a board is `hardware`."""
        return "projection" if self.run.record.is_projection else self.run.record.source


@dataclass(frozen=True)
class Comparison:
    simulated: Entry
    measured: Entry
    result: Reconciliation

    @property
    def measured_title(self) -> str:
        return "Published" if self.measured.name == "paper" else self.measured.source.capitalize()


@dataclass(frozen=True)
class Contents:
    entries: list[Entry]
    """The runs that were asked for."""
    comparisons: list[Comparison]

    @staticmethod
    def of(runs: Sequence[Run]) -> "Contents":
        """With no measured run among them, the simulated ones are compared with the paper."""
        entries = [Entry(run, summarise(run)) for run in {run.path.resolve(): run for run in runs}.values()]
        measured = [entry for entry in entries if entry.run.record.source != "simulated"]
        if not measured:
            paper = open_run("paper")
            measured = [Entry(paper, summarise(paper))]
        comparisons = [
            Comparison(ours, theirs, reconcile(ours.run, theirs.run))
            for ours in entries
            if ours.source == "simulated"
            for theirs in measured
        ]
        return Contents(entries, [item for item in comparisons if item.result.rows])

    @property
    def all_entries(self) -> list[Entry]:
        extra = {item.measured.name: item.measured for item in self.comparisons if item.measured not in self.entries}
        return [*self.entries, *extra.values()]


def title(scheme: str, impl: str) -> str:
    """Reference implementations go by the scheme's name alone."""
    return scheme.upper() + ("" if impl in ("clean", "mbedtls") else f":{impl}")
