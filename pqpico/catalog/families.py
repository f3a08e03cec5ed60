"""Reads a family.toml: a family's parameter sets."""

import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from pqpico.catalog.kinds import OPERATIONS, Kind
from pqpico.catalog.model import Field, Operation, Scheme
from pqpico.errors import InputError
from pqpico.files import read_toml

_PAPER_RUNS = 30


class _ParameterSet(BaseModel):
    model_config = ConfigDict(extra="forbid")

    nist_level: int | None = None
    bytes: dict[str, int | tuple[int, int]]
    typical_ms: dict[str, float]
    nistkat_sha256: str | None = None


class _Family(BaseModel):
    model_config = ConfigDict(extra="forbid")

    kind: Kind
    standard: str
    oracle: str
    coins: dict[str, int]
    encodings: dict[str, str] = {}
    paper_runs: dict[str, int] = {}
    schemes: dict[str, _ParameterSet]


def checked_name(name: str, path: Path) -> str:
    """Names go into file names, CMake targets and CSV cells, so they are kept plain."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_+-]*", name):
        raise InputError(f"{path}: the name {name!r} may have only a-z, 0-9, '-', '_' and '+'.")
    return name


def read_family(path: Path) -> Iterator[Scheme]:
    family = read_toml(path, _Family)
    for name, parameters in family.schemes.items():
        try:
            operations = {operation: _operation(operation, family, parameters) for operation in OPERATIONS[family.kind]}
        except KeyError as error:
            raise InputError(f"{path}: {name} needs bytes, coins or typical_ms for {error}.") from error
        yield Scheme(
            name=checked_name(name, path),
            family=path.parent.name,
            kind=family.kind,
            standard=family.standard,
            oracle=family.oracle,
            nist_level=parameters.nist_level,
            nistkat_sha256=parameters.nistkat_sha256,
            operations=operations,
        )


def _operation(name: str, family: _Family, parameters: _ParameterSet) -> Operation:
    def field(field: str) -> Field:
        limits: tuple[int, int | None]
        if field == "coins":
            limits = (family.coins[name], None)
        elif field == "msg" and field not in parameters.bytes:
            limits = (0, None)
        else:
            size = parameters.bytes[field]
            limits = (size, size) if isinstance(size, int) else size
        encoding = family.encodings.get(f"{name}.{field}") or family.encodings.get(field, "bytes")
        return Field(name=field, min_bytes=limits[0], max_bytes=limits[1], encoding=encoding)

    signature = OPERATIONS[family.kind][name]
    return Operation(
        name=name,
        inputs=tuple(map(field, signature.inputs)),
        outputs=tuple(map(field, signature.outputs)),
        typical_ms=parameters.typical_ms[name],
        paper_runs=family.paper_runs.get(name, _PAPER_RUNS),
    )
