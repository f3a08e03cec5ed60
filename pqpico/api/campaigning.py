"""Carries out a run on any target, and writes its report."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from pqpico import tools
from pqpico.analysis.judging import board_verdict
from pqpico.analysis.judging.board_verdict import BoardVerdict
from pqpico.analysis.judging.reconcile import Reconciliation, reconcile
from pqpico.analysis.presenting import report
from pqpico.analysis.presenting.report.contents import Options
from pqpico.analysis.statistics.figures import Figures
from pqpico.api import stored_verdicts
from pqpico.api.failures import Judged
from pqpico.campaign import runner
from pqpico.campaign.job import TargetSpec
from pqpico.errors import MissingError, PqpicoError, unwritable
from pqpico.files import save
from pqpico.runs.folder import Run
from pqpico.runs.record import Misfit

Progress = Callable[[str, float, float], object]
"""Is called several times a second with the name of a stage, the work done in it, and its work in all."""


@dataclass(frozen=True)
class RunResult(Judged):
    """A finished run. An operation that failed a check has a row with a `failure` and no figures."""

    path: Path
    """The run folder."""
    report: Path
    rows: list[Figures]
    """The figures of each operation."""
    run: Run = field(repr=False)
    reconciliation: Reconciliation | None = None
    """For a replay: how it compares with the simulated run. It has no part in `passed`."""
    verdict: BoardVerdict | None = None
    """For a replay: what it says of each timing rule and open parameter."""
    verdict_file: Path | None = None
    """The same as a small file, with nothing in it that identifies the board or its owner."""

    def __fspath__(self) -> str:
        """The result can be given wherever its folder can."""
        return str(self.path)

    @property
    def failures(self) -> list[str]:
        record = self.run.record
        failed = (message for checks in record.checks.values() for message in checks.failures.values())
        return [*record.not_run.values(), *failed]

    @property
    def does_not_fit(self) -> list[Misfit]:
        return self.run.record.does_not_fit

    @property
    def warnings(self) -> list[str]:
        return self.run.record.warnings

    @property
    def problem(self) -> str | None:
        summary = f"The checks failed. Robot's log: {self.path / 'robot/log.html'}"
        return "\n\n".join([*dict.fromkeys(self.failures), summary]) if self.failures else None


def carry_out(
    run: Run, target: TargetSpec, jobs: int, progress: Progress | None, command: str, simulated: Run | None = None
) -> RunResult:
    """`command` is the one that would resume the run. `simulated` is the run that this one replays."""
    if not run.record.complete:
        folder = tools.as_typed(str(run.path))
        unfinished = f"The finished samples are kept. To carry on: pqpico {command} --resume --out {folder}"
        try:
            runner.run_suites(run, target, jobs, stage(progress, "Checking and measuring"))
        except KeyboardInterrupt as interrupt:
            interrupt.add_note(f"Interrupted. {unfinished}")
            raise
        except PqpicoError as error:
            error.args = (f"{error}\n{unfinished}",)
            raise
        except OSError as error:
            raise MissingError(f"{unwritable(error.filename or run.path, error)}\n{unfinished}") from error

    page = run.path / "report.html"
    contents = report.write([simulated, run] if simulated else [run], page, Options(verdicts=stored_verdicts.found_in))
    figures = contents.entries[-1].figures
    if simulated is None:
        return RunResult(run.path, page, figures, run)
    comparison = reconcile(simulated, run, (contents.entries[0].figures, figures))
    verdict, file = board_verdict.judge(simulated, run, comparison), run.path / board_verdict.FILE_NAME
    save({file: board_verdict.to_send(verdict, simulated, run, comparison)})
    return RunResult(run.path, page, figures, run, comparison, verdict, file)


def stage(progress: Progress | None, name: str) -> runner.Progress:
    return functools.partial(progress, name) if progress else lambda done, total: None
