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
    """The build's options, or None if they are the default ones, which are also the paper's."""
    options = settings.model_copy(update={"stack_bytes": None}).as_options()
    return None if options == BuildSettings().as_options() else options


def build_labels(run: Run, beside: Run | None = None) -> dict[str, str]:
    """Maps each image's name to its build options, or to "" if its implementation was built only one way.

    `beside` is a run that this one is compared with, whose builds count too."""
    builds = Counter(map(str, run.record.images)) | Counter(map(str, beside.record.images if beside else ()))
    return {image.name: image.settings.as_options() if builds[str(image)] > 1 else "" for image in run.record.images}
