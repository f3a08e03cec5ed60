"""inputs/SCHEME.jsonl: every call of a campaign, with what is needed to judge it."""

import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import ConfigDict, Field, ValidationError

from pqpico.catalog.model import Frozen, Values
from pqpico.errors import InputError, first_problem
from pqpico.files import read_input, read_text
from pqpico.protocol.messages import MOST_SRAM_INPUT_BYTES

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


def write(path: Path, cases: Iterable[Case]) -> None:
    """A value too long for SRAM is stored once, in a folder beside the file, and its hex becomes @SHA256."""

    def set_aside(match: re.Match[str]) -> str:
        value = bytes.fromhex(match[1])
        blob = _blob(path, digest := hashlib.sha256(value).hexdigest())
        if not blob.exists():
            blob.parent.mkdir(exist_ok=True)
            blob.write_bytes(value)
        return f'"@{digest}"'

    long_hex = re.compile(f'"([0-9a-f]{{{2 * MOST_SRAM_INPUT_BYTES + 1},}})"')
    path.write_text(
        "".join(long_hex.sub(set_aside, case.model_dump_json(exclude_defaults=True)) + "\n" for case in cases)
    )


def read(path: Path) -> list[Case]:
    def fetch(match: re.Match[str]) -> str:
        value = read_input(blob := _blob(path, match[1]))
        if hashlib.sha256(value).hexdigest() != match[1]:
            raise InputError(f"{blob} is damaged: its SHA-256 is not its name.")
        return f'"{value.hex()}"'

    cases = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        try:
            cases.append(Case.model_validate_json(re.sub(r'"@([0-9a-f]{64})"', fetch, line)))
        except ValidationError as error:
            raise InputError(f"{path} is damaged at line {number}: {first_problem(error)}.") from error
    return cases


def _blob(path: Path, digest: str) -> Path:
    return path.with_suffix("") / f"{digest}.bin"
