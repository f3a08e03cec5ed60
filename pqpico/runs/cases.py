"""inputs/SCHEME.jsonl: every call of a campaign, with what is needed to judge it."""

import hashlib
from typing import Literal

from pydantic import ConfigDict, Field

from pqpico.catalog.model import Frozen, Values

Group = Literal["published", "nistkat", "seeded", "damaged", "timed"]


class Case(Frozen):
    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex")

    group: Group
    name: str
    operation: str
    inputs: Values
    accepted: bool = True
    expected: Values | None = None
    """None where there are many right answers, and the oracle must judge the one given."""
    key_pair: Values = Field(default_factory=dict)
    """What the oracle needs for that, beyond the inputs. In the NIST KAT, what the host's steps gave."""
    unlike: Values = Field(default_factory=dict)
    """Inputs that must be rejected may instead give any outputs but these."""
    in_flash: tuple[str, ...] = ()
    """The inputs that are too long for SRAM."""
    run: int = 0
    """From 1 if the call is timed. The one known answer of a very slow operation is."""
    rejections: str | None = None
    simulated_cycles: int | None = None
    """In a replay on a board, what the call took in the simulator. It sets the deadline."""

    @property
    def msg_bytes(self) -> int | None:
        message = self.inputs.get("msg", (self.expected or {}).get("msg"))
        return None if message is None else len(message)

    @property
    def input_sha256(self) -> str:
        fields = (f"{name}={value.hex()}" for name, value in sorted(self.inputs.items()))
        return hashlib.sha256(" ".join([self.operation, *fields]).encode()).hexdigest()
