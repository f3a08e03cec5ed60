"""Where the paper's text and its own data disagree."""

from dataclasses import dataclass

from pqpico.analysis.judging.claims import Finding, findings
from pqpico.analysis.statistics import shipped
from pqpico.api import arguments, code_sizes
from pqpico.api.arguments import Paths
from pqpico.api.failures import Judged, our_errors


@dataclass(frozen=True)
class ClaimsResult(Judged):
    findings: list[Finding]

    @property
    def problem(self) -> str | None:
        refuted = [item.topic for item in self.findings if item.confirmed is False]
        return f"These figures do not confirm: {', '.join(refuted)}." if refuted else None


@our_errors()
def claims(runs: Paths = None) -> ClaimsResult:
    """The evidence for each point, from these runs or else our simulated results. It compiles the paper's schemes."""
    table = shipped.costs_of([str(path) for path in arguments.paths("A run", runs)])
    return ClaimsResult(findings(table, code_sizes.of_the_papers_schemes()))
