"""Fits the model's open timing parameters to a board."""

from dataclasses import dataclass
from pathlib import Path

from pqpico import probes
from pqpico.analysis.judging import calibration
from pqpico.api import arguments
from pqpico.api.arguments import AnyPath
from pqpico.api.failures import our_errors
from pqpico.errors import InputError
from pqpico.files import read_text, write_atomically
from pqpico.probes import Verdict
from pqpico.runs.folder import Run


@dataclass(frozen=True)
class CalibrationResult:
    profile: Path
    """The file to give to `simulate` as `board`."""
    fitted: dict[str, object]
    """The value of each open parameter."""
    unexplained: list[Verdict]
    """The probes that do not hold even with those values."""
    run: Run


@our_errors()
def calibrate(run: AnyPath, *, out: AnyPath | None = None) -> CalibrationResult:
    """Fits the parameters to the probes of a run that `replay` made, and writes them as a board's profile."""
    opened = Run.open(arguments.path("The run", run))
    model, path = calibration.fit(opened), arguments.optional_path("--out", out) or opened.path / "board.toml"
    if path.exists() and "pqpico calibrate" not in read_text(path):
        raise InputError(f"{path} exists and is not a board profile, so it is left alone. Choose another --out.")
    write_atomically(path, calibration.profile(opened, model))

    assert opened.record.board is not None
    left = [verdict for verdict in probes.judge(opened.record.board.probes, model) if verdict.outcome != "holds"]
    return CalibrationResult(path, calibration.fitted_values(model), left, opened)
