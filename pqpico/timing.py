"""The timing model's parameters: those that renode/timing.toml leaves open, and those of a projection."""

import functools
import json
import tomllib
from pathlib import Path
from typing import Any, Literal

from pydantic import ConfigDict, Field

from pqpico import limits, resources
from pqpico.catalog.model import Frozen
from pqpico.files import digest_of, read_toml

PICO_TRANSFER_CYCLES = 40
"""One read as our images' boot stage 2 sets it up: 8 address and mode, 4 dummy and 8 data clocks, at half speed."""


PICO_FLASH_DIVIDER = 2
"""The cycles in one period of the flash clock, in our images."""

MOST_OVERHEAD_CYCLES = int(limits.TIMING_CYCLES.most)

GOLDEN_COUNTS = resources.RENODE / "golden.json"


class _Profile(Frozen):
    """A board.toml. A key with a default is newer than some files, and its default is the rule that they assumed."""

    model_config = ConfigDict(extra="forbid")

    miss_overhead_cycles: int = Field(ge=0, le=MOST_OVERHEAD_CYCLES)
    uncached_overhead_cycles: int | None = Field(None, ge=0, le=MOST_OVERHEAD_CYCLES)
    waits_for_flash_clock: bool = False
    replacement: Literal["random", "lru"]
    fitted_to: str = "a profile written by hand"


class TimingModel(Frozen):
    """renode/timing.toml explains the parameters. The defaults here serve older runs, which do not record them."""

    miss_overhead_cycles: int
    uncached_overhead_cycles: int | None = None
    """None if it is the same as a miss's."""
    waits_for_flash_clock: bool = False
    replacement: Literal["random", "lru"]
    exception_return_cycles: int
    multiply_cycles: int = 1
    flash_wait_states: int | None = None
    """If set, flash is plain: it has no cache, and every access waits this long."""
    fitted_to: str | None = None
    """The run whose probes the flash parameters were fitted to, or None for the defaults."""

    @staticmethod
    def default() -> "TimingModel":
        entries = {name: entry for name, entry in _documented().items() if name != "revision"}
        return TimingModel.model_validate({name: entry["value"] for name, entry in entries.items()})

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
        """What the model charges for a miss in one of our images, before any wait for the flash clock."""
        return self._stall_cycles(self.miss_overhead_cycles)

    @property
    def uncached_cycles(self) -> int:
        """As `miss_cycles`, for a read that bypasses the cache."""
        return self._stall_cycles(self._uncached_overhead_cycles)

    @property
    def has_flash_phase(self) -> bool:
        """Whether a miss's cost depends on the cycle in which it falls."""
        return self.waits_for_flash_clock and self.flash_wait_states is None

    @property
    def _uncached_overhead_cycles(self) -> int:
        return self.miss_overhead_cycles if self.uncached_overhead_cycles is None else self.uncached_overhead_cycles

    def _stall_cycles(self, overhead_cycles: int) -> int:
        return PICO_TRANSFER_CYCLES + overhead_cycles if self.flash_wait_states is None else self.flash_wait_states

    def but(self, **changes: object) -> "TimingModel":
        return TimingModel.model_validate(self.model_dump() | changes)

    def commands(self) -> list[str]:
        values = self.model_dump(exclude={"fitted_to"}) | {"uncached_overhead_cycles": self._uncached_overhead_cycles}
        return [f'cpu SetTiming "{name}" "{str(value).lower()}"' for name, value in values.items()]


def allowed(parameter: str) -> list[Any]:
    """The two ends of an open parameter's range, or its choices."""
    return list(_documented()[parameter]["allowed"])


def revision() -> int:
    """The model's declared revision, which is raised by hand when a count changes."""
    return int(_documented()["revision"])


def rules_digest() -> str:
    """A digest of the revision and its golden counts. It changes when a count does, and at no other edit."""
    return digest_of(revision(), json.loads(GOLDEN_COUNTS.read_text())["counts"])


@functools.cache
def _documented() -> dict[str, Any]:
    return tomllib.loads((resources.RENODE / "timing.toml").read_text())
