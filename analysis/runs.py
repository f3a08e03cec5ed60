"""Opens the run that an argument names: a folder, or `paper`."""

from pathlib import Path

from pqpico.runs.folder import Run

PAPER = Path(__file__).with_name("paper")
"""The summary figures of Chhetri's paper, as an imported run."""


def open_run(name: str | Path) -> Run:
    path = Path(name)
    return Run.open(PAPER if str(name) == "paper" and not (path / "run.json").exists() else path)


def label(run: Run) -> str:
    return run.path.resolve().name
