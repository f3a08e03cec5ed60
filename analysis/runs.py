"""Opens the run that an argument names, a folder or `paper`, and names runs and their builds for a reader."""

from collections import Counter
from pathlib import Path

from pqpico.build.settings import BuildSettings
from pqpico.runs.folder import Run

PAPER = Path(__file__).with_name("paper")
"""The summary figures of Chhetri's paper, as an imported run."""


def open_run(name: str | Path) -> Run:
    path = Path(name)
    return Run.open(PAPER if str(name) == "paper" and not (path / "run.json").exists() else path)


def label(run: Run) -> str:
    return run.path.resolve().name


def describe_build(settings: BuildSettings) -> str:
    """The optimisation level, and each other setting that is not the default, as the options that ask for it."""
    changed = settings.model_dump(exclude_defaults=True, exclude={"opt", "clock_mhz", "message_bytes"})
    words = [f"-{settings.opt}"]
    for name, value in changed.items():
        shown = [] if value is True else [",".join(value) if isinstance(value, tuple | list) else str(value)]
        words += ["--" + name.removesuffix("_bytes").replace("_", "-"), *shown]
    return " ".join(words)


def unusual_build(settings: BuildSettings) -> str | None:
    """Its options, unless it compiles and places the code as the default does, and as the paper did."""
    options = describe_build(settings.model_copy(update={"stack_bytes": None}))
    return None if options == describe_build(BuildSettings()) else options


def build_labels(run: Run) -> dict[str, str]:
    """By an image's name: how it was built, if the run has other builds of its implementation, and else nothing."""
    builds = Counter(map(str, run.record.images))
    return {image.name: describe_build(image.settings) * (builds[str(image)] > 1) for image in run.record.images}
