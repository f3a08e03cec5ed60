"""One image's share of a campaign, which a Robot process carries out."""

import importlib
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import Field

from pqpico.catalog.model import Frozen
from pqpico.runs.folder import Run
from pqpico.runs.record import Misfit
from pqpico.target import Target

VARIABLE = "PQPICO_JOB"


class TargetSpec(Frozen):
    factory: str
    """As module:function. It is given the run and the options, and returns a Target."""
    options: dict[str, Any] = Field(default_factory=dict)

    def open(self, run: Run) -> Target:
        module, _, function = self.factory.partition(":")
        target: Target = getattr(importlib.import_module(module), function)(run, **self.options)
        return target


class Notice(Frozen):
    """A line from a Robot process to the command."""

    done_ms: float = 0
    """Work that has been finished, in the units of judging.weight_ms."""
    image: str = ""
    misfit: Misfit | None = None
    output: Path | None = None
    """Robot's output.xml, once a batch's suites have all run."""
    fatal: str | None = None
    """Why the job cannot go on."""
    exit_code: int = 1


class Job(Frozen):
    folder: Path
    image: str = ""
    """The image to run. Under pabot all processes share one environment, so the listener sets this for each suite."""
    target: TargetSpec
    notices: Path | None = None
    working_folder: Path | None = None
    """The user's working folder. A flash command or a port may be relative to it."""

    @staticmethod
    def of_this_process() -> "Job":
        return Job.model_validate_json(os.environ[VARIABLE])

    def tell(self, notice: Notice) -> None:
        if self.notices:
            with self.notices.open("ab", buffering=0) as file:  # one write, so that lines never mix
                line = notice.model_dump_json().encode() + b"\n"
                while line:  # a disk that is filling up takes part, and then raises
                    line = line[file.write(line) :]


def when_orphaned(end: Callable[[], None]) -> None:
    """Calls `end` when standard input closes, which happens when the parent process stops the run or dies."""

    def wait() -> None:
        while os.read(0, 1):
            pass
        end()

    threading.Thread(target=wait, daemon=True).start()
