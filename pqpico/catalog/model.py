"""Schemes, their operations, and their implementations."""

import dataclasses
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from pqpico import resources
from pqpico.catalog.kinds import OPERATIONS, Kind
from pqpico.catalog.manifest import Manifest
from pqpico.errors import InputError, suggestion

Values = dict[str, bytes]
"""Inputs or outputs, by name."""

SLOW_MS = 1000
"""An operation that takes this long is always timed cold, where the cache's state hardly matters."""

CampaignName = Literal["quick", "paper", "full"]
CAMPAIGNS: tuple[CampaignName, ...] = get_args(CampaignName)

_MS_A_MESSAGE_BYTE = 0.002
"""250 cycles at 125 MHz: about what SHAKE256 takes in portable C, the slowest hash here."""


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True)


class Field(Frozen):
    name: str
    min_bytes: int
    max_bytes: int | None
    """None for a message, which may be of any length that fits in the chip."""
    encoding: str = "bytes"

    def takes(self, length: int) -> bool:
        return self.min_bytes <= length and (self.max_bytes is None or length <= self.max_bytes)

    @property
    def length(self) -> str:
        if self.max_bytes is None:
            return f"{self.min_bytes:,} or more" if self.min_bytes else "any number of"
        return f"{self.min_bytes:,}" + (f" to {self.max_bytes:,}" if self.max_bytes != self.min_bytes else "")


class Operation(Frozen):
    name: str
    inputs: tuple[Field, ...]
    outputs: tuple[Field, ...]
    typical_ms: float
    """Roughly how long the reference takes at 125 MHz. It sets deadlines and estimates, and is never a result."""
    paper_runs: int
    generator: bool = False
    """True if it draws an unbounded amount of randomness. When the coins run out, a generator on the chip continues."""

    @property
    def is_slow(self) -> bool:
        return self.typical_ms >= SLOW_MS

    @property
    def message(self) -> Field | None:
        return next((field for field in (*self.inputs, *self.outputs) if field.name == "msg"), None)

    def expected_ms(self, msg_bytes: int) -> float:
        """The typical time, plus the time to hash a message of this length."""
        return self.typical_ms + _MS_A_MESSAGE_BYTE * msg_bytes

    def input(self, name: str) -> Field | None:
        return next((field for field in self.inputs if field.name == name), None)


class Scheme(Frozen):
    name: str
    family: str
    kind: Kind | Literal["probe"]
    standard: str
    oracle: str
    """The key of its oracle, or empty if it has none."""
    nist_level: int | None
    nistkat_sha256: str | None
    operations: dict[str, Operation]
    """The operations that run on the chip."""
    host_operations: dict[str, Operation] = {}
    """The operations that do not run on the chip. The oracle performs them, to make inputs for those that do."""
    too_big: dict[str, int] = {}
    """The operations that do not fit in SRAM, each with the least bytes that it would need."""
    checked_by: str = ""
    """For a scheme with no oracle: what its adapter compares the outputs with. A difference fails the call."""
    most_published: int | None = None
    """A cap on each operation's published vectors, where there are hundreds that differ little."""
    msg_bytes: tuple[int, ...] = ()
    """The message lengths to time, if not the default."""
    campaigns: tuple[CampaignName, ...] = CAMPAIGNS
    """The campaigns that include it when no selector is given. `full` always does."""

    @staticmethod
    def of_program(
        name: str, family: str, kind: Literal["kernel", "probe"], operations: Iterable[Operation]
    ) -> "Scheme":
        """For code that is no cryptographic scheme, and so has no standard, level or oracle."""
        named = {operation.name: operation for operation in operations}
        return Scheme(
            name=name,
            family=family,
            kind=kind,
            standard="",
            oracle="",
            nist_level=None,
            nistkat_sha256=None,
            operations=named,
        )

    @property
    def all_operations(self) -> dict[str, Operation]:
        """The operations of both the chip and the host, in the order in which their kind lists them."""
        both = self.operations | self.host_operations
        return {name: both[name] for name in (*OPERATIONS.get(self.kind, ()), *both) if name in both}

    def operation(self, name: str) -> Operation:
        if operation := self.operations.get(name.lower().replace("-", "_")):
            return operation
        raise InputError(f"{self.name} has no operation {name!r}. {suggestion(name, self.operations)}")

    def check_inputs(self, operation: Operation, values: Mapping[str, bytes]) -> None:
        where = f"{self.name} {operation.name}"
        for field in operation.inputs:
            if field.name not in values:
                raise InputError(
                    f"{where} needs {field.name} ({field.length} bytes), as {field.name}=HEX or {field.name}=@FILE."
                )
            if not field.takes(length := len(values[field.name])):
                if field.max_bytes == 0:
                    raise InputError(f"{where} takes no {field.name}, but was given {length:,} bytes.")
                raise InputError(f"{where}: {field.name} must be {field.length} bytes, not {length:,}.")


@dataclass(frozen=True)
class Implementation:
    scheme: Scheme
    name: str
    folder: Path
    manifest: Manifest
    reference: "Implementation | None" = dataclasses.field(default=None, kw_only=True, repr=False, compare=False)
    """For a scheme with no oracle: the implementation whose host build judges this one. It may be this one."""

    @property
    def is_ours(self) -> bool:
        return self.folder.is_relative_to(resources.FIRMWARE.resolve())

    @property
    def is_attached(self) -> bool:
        """Whether its adapter is ours for crypto_sign and crypto_sign_open."""
        return "{firmware}/foreign/attached.c" in self.manifest.files

    @property
    def host_manifest(self) -> Manifest | None:
        """What to compile for this computer. None if it has assembly, or its manifest forbids that."""
        return self.manifest if self._is_portable(self.manifest) else None

    def _is_portable(self, manifest: Manifest) -> bool:
        has_assembly = any(file.endswith((".S", ".s", "S]")) for file in manifest.files)
        return self.manifest.host_build and bool(manifest.files) and not has_assembly

    @property
    def cores(self) -> int:
        """How many cores a chip must have to run it."""
        return self.manifest.cores

    def __str__(self) -> str:
        return f"{self.scheme.name}:{self.name}"
