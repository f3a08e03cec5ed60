"""The timing model's parameters: those that renode/timing.toml leaves open, and those of a projection."""

import functools
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from pqpico import resources
from pqpico.catalog.model import Frozen
from pqpico.files import files_below, read_toml, tree_digest

PICO_TRANSFER_CYCLES = 40
"""One read as our images' boot stage 2 sets it up: 8 address and mode, 4 dummy and 8 data clocks, at half speed."""


class _Profile(Frozen):
    model_config = ConfigDict(extra="forbid")

    miss_overhead_cycles: int = Field(ge=0, le=1000)
    replacement: Literal["random", "lru"]
    fitted_to: str = "a profile written by hand"


class TimingModel(Frozen):
    miss_overhead_cycles: int
    replacement: Literal["random", "lru"]
    exception_return_cycles: int
    multiply_cycles: int = 1
    flash_wait_states: int | None = None
    """If set, flash is plain: it has no cache, and every access waits this long."""
    fitted_to: str | None = None
    """Which run's probes the open parameters came from, if they are not the defaults."""

    @staticmethod
    def default() -> "TimingModel":
        return TimingModel.model_validate({name: entry["value"] for name, entry in _documented().items()})

    @staticmethod
    def from_profile(path: Path) -> "TimingModel":
        """The defaults, with what a board profile sets."""
        return TimingModel.default().but(**read_toml(path, _Profile).model_dump())

    @property
    def is_projection(self) -> bool:
        """True if it describes some other Cortex-M0+ chip."""
        return self.multiply_cycles != 1 or self.flash_wait_states is not None

    @property
    def miss_cycles(self) -> int:
        """What the model charges for a miss in one of our images."""
        plain = self.flash_wait_states
        return PICO_TRANSFER_CYCLES + self.miss_overhead_cycles if plain is None else plain

    def but(self, **changes: object) -> "TimingModel":
        return TimingModel.model_validate(self.model_dump() | changes)

    def commands(self) -> list[str]:
        values = self.model_dump(exclude={"fitted_to"})
        return [f'cpu SetTiming "{name}" "{str(value).lower()}"' for name, value in values.items()]


def allowed(parameter: str) -> list[Any]:
    """The two ends of an open parameter's range, or its choices."""
    return list(_documented()[parameter]["allowed"])


def rules_digest() -> str:
    """Changes whenever one of the model's timing rules might have."""
    return tree_digest(resources.RENODE, files_below(resources.RENODE / "timing"))


@functools.cache
def _documented() -> dict[str, Any]:
    return tomllib.loads((resources.RENODE / "timing.toml").read_text())
