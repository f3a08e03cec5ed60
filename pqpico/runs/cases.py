"""inputs/SCHEME.jsonl: every call of a campaign, with what is needed to judge it."""

import codecs
import hashlib
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, ValidationError

from pqpico import limits
from pqpico.catalog.model import Frozen, Scheme, Values
from pqpico.errors import InputError, first_problem
from pqpico.files import read_input
from pqpico.protocol.messages import MOST_SRAM_INPUT_BYTES

Group = Literal["published", "nistkat", "seeded", "damaged", "timed"]

_REFERENCE = re.compile(r'"@([^"]*)"')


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
    """Keys that the oracle needs to judge the answer. In the NIST KAT, the outputs of the steps done on the host."""
    unlike: Values = Field(default_factory=dict)
    """Outputs that the call must not give. A scheme may reject damaged inputs by giving any others."""
    in_flash: tuple[str, ...] = ()
    """The inputs that are too long for SRAM."""
    run: Annotated[int, limits.Limit(0, limits.RUNS.most).on_value] = 0
    """Counted from 1 if the call is timed, and 0 if not. A very slow operation is timed on its one known answer."""
    rejections: str | None = None
    simulated_cycles: Annotated[int, limits.Limit(0, limits.FIGURE.most).on_value] | None = None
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
    with path.open("w", encoding="utf-8") as file:
        file.writelines(long_hex.sub(set_aside, case.model_dump_json(exclude_defaults=True)) + "\n" for case in cases)


@dataclass(frozen=True)
class Stored:
    """The cases of a file. Each pass reads them afresh, so only one is in memory."""

    path: Path
    scheme: Scheme | None = None
    """If it is given, a case that is not a call of this scheme is an error."""

    def __iter__(self) -> Iterator[Case]:
        for where, line in _lines(self.path):
            try:
                case = Case.model_validate_json(self._with_values(line))
            except ValidationError as error:
                raise InputError(f"{where}: {first_problem(error)}.") from error
            if self.scheme and (problem := _problem(case, self.scheme)):
                raise InputError(f"{where}: {problem}.")
            yield case

    def _with_values(self, line: str) -> str:
        total_bytes = 0

        def fetch(reference: re.Match[str]) -> str:
            nonlocal total_bytes
            value = read_input(blob := _blob(self.path, reference[1]))
            total_bytes = limits.FIELD_BYTES.check(f"With {blob}, the size of one call", total_bytes + len(value))
            if hashlib.sha256(value).hexdigest() != reference[1]:
                raise InputError(f"{blob} is damaged: its SHA-256 is not its name.")
            return f'"{value.hex()}"'

        return _REFERENCE.sub(fetch, line)


def read(path: Path) -> list[Case]:
    return list(Stored(path))


def check_references(path: Path) -> None:
    """Raises InputError unless each @SHA256 can only name a file in the folder beside this one."""
    for _ in _lines(path):
        pass


def _lines(path: Path) -> Iterator[tuple[str, str]]:
    """Yields the opening words for an error about each line, and the line."""
    try:
        with path.open("rb") as start:
            is_wide = start.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        with path.open(encoding="utf-16" if is_wide else "utf-8-sig", errors="replace") as file:
            for number, line in enumerate(iter(lambda: file.readline(int(limits.LINE_LENGTH.most) + 1), ""), 1):
                where = f"{path} is damaged at line {number}"
                if len(line) > limits.LINE_LENGTH.most:
                    raise InputError(f"{where}: a line must be from {limits.LINE_LENGTH} long.")
                for reference in _REFERENCE.finditer(line):
                    if not re.fullmatch(r"[0-9a-f]{64}", reference[1]):
                        raise InputError(f"{where}: {reference[0][:80]!r} is not @ and the 64 digits of a SHA-256.")
                if line.strip():
                    yield where, line
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _problem(case: Case, scheme: Scheme) -> str | None:
    """Why the case is not a call of the scheme, if it is not."""
    if (operation := scheme.operations.get(case.operation)) is None:
        return f"{scheme.name} has no operation {case.operation[:80]!r}"
    inputs, outputs = ({field.name for field in side} for side in (operation.inputs, operation.outputs))
    answers = {*(case.expected or () if case.accepted else ()), *case.unlike}
    if unknown := ({*case.inputs, *case.in_flash} - inputs) | (answers - outputs):
        return f"{case.operation} has no field {min(unknown)[:80]!r}"
    return f"the input {min(missing)} is missing" if (missing := inputs - case.inputs.keys()) else None


def _blob(path: Path, digest: str) -> Path:
    return path.with_suffix("") / f"{digest}.bin"
