"""One image's share of a campaign, which a Robot process of its own carries out."""

import importlib
from pathlib import Path
from typing import Any

from pydantic import Field

from pqpico.catalog.model import Frozen
from pqpico.runs.folder import Run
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


class Job(Frozen):
    folder: Path
    image: str
    target: TargetSpec


class Notice(Frozen):
    """A line from the Robot process to the command that started it."""

    done_ms: float = 0
    """Work that has been finished, in the units of judging.weight_ms."""
    fatal: str | None = None
    """Why the job cannot go on."""
    exit_code: int = 1
