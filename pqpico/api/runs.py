"""Opens run folders, and makes one from someone else's logs."""

from dataclasses import dataclass, field
from pathlib import Path

from pqpico import limits, units
from pqpico.analysis.reading import importing, runs
from pqpico.analysis.statistics.figures import Figures
from pqpico.analysis.statistics.summary import summarise
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath, Paths
from pqpico.api.failures import our_errors
from pqpico.errors import InputError
from pqpico.runs.folder import Run


@our_errors()
def open_run(run: AnyPath) -> Run:
    """Opens a run folder, or `"paper"` for Chhetri's published figures. `to_frame()` gives its samples."""
    return runs.open_run(arguments.path("The run", run))


def open_runs(names: Paths) -> list[Run]:
    return [runs.open_run(path) for path in arguments.paths("A run", names)]


@dataclass(frozen=True)
class ImportResult:
    path: Path
    """The run folder."""
    rows: list[Figures]
    warnings: list[str]
    """What was left out of the logs, or is in doubt."""
    run: Run = field(repr=False)

    def __fspath__(self) -> str:
        return str(self.path)


@our_errors()
def import_logs(
    files: Paths, *, clock: float | str, out: AnyPath | None = None, credit: str | None = None
) -> ImportResult:
    """Makes a run from CSV files or serial logs. `clock` is what the chip really ran at, in MHz."""
    clock_mhz = units.parse_megahertz(clock) if isinstance(clock, str) else arguments.number("--clock", clock)
    if problem := limits.IMPORT_CLOCK_MHZ.problem(clock_mhz):
        raise InputError(f"--clock {problem}. Give it in MHz, such as 125.")
    if not (paths := arguments.paths("A file", files)):
        raise InputError("Name at least one file to import.")
    credit = None if credit is None else arguments.text("--credit", credit)
    run = importing.import_logs(paths, float(clock_mhz), arguments.optional_path("--out", out), credit)
    return ImportResult(run.path, summarise(run), run.record.warnings, run)
