"""Opens the run that an argument names, a folder or `paper`, and names runs and their builds for a reader."""

from collections import Counter
from pathlib import Path

from pqpico import resources
from pqpico.images.settings import BuildSettings
from pqpico.runs.folder import Run

PAPER = resources.ANALYSIS / "paper"
"""The summary figures of Chhetri's paper, as an imported run."""


def open_run(name: str | Path) -> Run:
    path = Path(name)
    return Run.open(PAPER if str(name) == "paper" and not (path / "run.json").exists() else path)


def label(run: Run) -> str:
    return run.path.resolve().name


def unusual_build(settings: BuildSettings) -> str | None:
    """Its options, unless it compiles and places the code as the default does, and as the paper did."""
    options = settings.model_copy(update={"stack_bytes": None}).as_options()
    return None if options == BuildSettings().as_options() else options


def build_labels(run: Run, beside: Run | None = None) -> dict[str, str]:
    """By an image's name: how it was built, if this run or the one beside it has other builds of its implementation."""
    builds = Counter(map(str, run.record.images)) | Counter(map(str, beside.record.images if beside else ()))
    return {image.name: image.settings.as_options() * (builds[str(image)] > 1) for image in run.record.images}
