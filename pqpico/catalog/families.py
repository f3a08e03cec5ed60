"""Reads a family.toml: a family's parameter sets."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, PositiveInt, StringConstraints

from pqpico import limits
from pqpico.catalog.kinds import MAKES_INPUT_OF, MOST_FIELDS, OPERATIONS, Kind, Signature
from pqpico.catalog.model import CAMPAIGNS, CampaignName, Field, Operation, Scheme
from pqpico.errors import InputError, suggestion
from pqpico.files import read_toml

_PAPER_RUNS = 30
_GENERATOR_SEED_BYTES = 32

_Bytes = Annotated[int, limits.FIELD_BYTES.on_value]
_Length = _Bytes | tuple[_Bytes, _Bytes]
_Runs = Annotated[int, limits.RUNS.on_value]
_OperationName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,15}$")]
"""An operation's name becomes part of a C identifier, and a request has 16 bytes for it."""
_FieldName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=int(limits.NAME_LENGTH.most))]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid")


class FreeForm(_Table):
    """An operation that the family declares for itself."""

    inputs: tuple[_FieldName, ...] = ()
    outputs: tuple[_FieldName, ...] = ()


class ParameterSet(_Table):
    nist_level: Annotated[int, limits.NIST_LEVEL.on_value] | None = None
    bytes: dict[str, _Length]
    coins: dict[str, _Length] = {}
    typical_ms: dict[str, Annotated[float, limits.TYPICAL_MS.on_value]]
    too_big: dict[str, Annotated[PositiveInt, limits.DEVICE_BYTES.on_value]] = {}
    campaigns: tuple[CampaignName, ...] | None = None
    nistkat_sha256: str | None = None


class Family(_Table):
    kind: Kind
    standard: str = ""
    oracle: str = ""
    checked_by: str = ""
    coins: dict[str, _Length] = {}
    generator: tuple[str, ...] = ()
    offers: tuple[str, ...] | None = None
    operations: dict[_OperationName, FreeForm] = {}
    encodings: dict[str, str] = {}
    paper_runs: dict[str, _Runs] = {}
    most_published: _Runs | None = None
    msg_bytes: tuple[Annotated[int, limits.MESSAGE_BYTES.on_value], ...] = ()
    campaigns: tuple[CampaignName, ...] = CAMPAIGNS
    schemes: dict[str, ParameterSet]


def checked_name(name: str, path: Path) -> str:
    """Names go into file names, CMake targets and CSV cells, so they are kept plain."""
    limits.NAME_LENGTH.check(f"{path}: the length of the name {name[:40]!r}", len(name))
    if not re.fullmatch(r"[a-z0-9][a-z0-9_+-]*", name):
        raise InputError(f"{path}: the name {name!r} may have only a-z, 0-9, '-', '_' and '+'.")
    return name


def read_family(path: Path) -> Iterator[Scheme]:
    return schemes_of(read_toml(path, Family), path.parent.name, path)


def schemes_of(family: Family, family_name: str, path: Path) -> Iterator[Scheme]:
    """`path` is where the family was declared, for errors."""
    signatures = _signatures(family, path)
    for name, parameters in family.schemes.items():
        for named in (*(family.offers or ()), *family.generator, *parameters.too_big):
            if named not in signatures:
                raise InputError(f"{path}: there is no operation {named!r}. {suggestion(named, signatures)}")
        on_chip = [item for item in signatures if item in (family.offers or signatures)]
        on_chip = [item for item in on_chip if item not in parameters.too_big]
        if not on_chip:
            raise InputError(f"{path}: {name} has no operation to run on the chip.")
        try:
            operations = {
                item: _operation(item, signature, family, parameters, item in on_chip)
                for item, signature in signatures.items()
                if item in (*on_chip, "keygen", *MAKES_INPUT_OF.values())
            }
        except KeyError as error:
            raise InputError(f"{path}: {name} needs bytes, coins or typical_ms for {error}.") from error
        if not family.oracle and len(on_chip) < len(operations):
            raise InputError(f"{path}: {name} leaves operations to the host, so it needs an oracle.")
        for field in (field for item in operations.values() for field in (*item.inputs, *item.outputs)):
            if not field.takes(field.min_bytes):
                raise InputError(f"{path}: {name} has {field.length} bytes for {field.name}. Give the least first.")
        if unbounded := [field for item in operations.values() for field in item.outputs if field.max_bytes is None]:
            raise InputError(f"{path}: {name} needs bytes for the output {unbounded[0].name!r}.")
        yield Scheme(
            name=checked_name(name, path),
            family=family_name,
            kind=family.kind,
            standard=family.standard,
            oracle=family.oracle,
            checked_by=family.checked_by,
            nist_level=parameters.nist_level,
            nistkat_sha256=parameters.nistkat_sha256,
            operations={item: operations[item] for item in on_chip},
            host_operations={item: operation for item, operation in operations.items() if item not in on_chip},
            too_big=parameters.too_big,
            most_published=family.most_published,
            msg_bytes=family.msg_bytes,
            campaigns=family.campaigns if parameters.campaigns is None else parameters.campaigns,
        )


def _signatures(family: Family, path: Path) -> dict[str, Signature]:
    signatures = dict(OPERATIONS[family.kind])
    for name, declared in family.operations.items():
        if name in signatures:
            raise InputError(f"{path}: every {family.kind} has {name} already.")
        for fields in ([field for field in declared.inputs if field != "coins"], declared.outputs):
            if len(fields) > MOST_FIELDS or len(set(fields)) < len(fields):
                raise InputError(
                    f"{path}: {name} may have {MOST_FIELDS} inputs besides coins, and {MOST_FIELDS} outputs, "
                    "each named once."
                )
        signatures[name] = Signature(declared.inputs, declared.outputs)
    return signatures


def _operation(name: str, signature: Signature, family: Family, parameters: ParameterSet, on_chip: bool) -> Operation:
    coins = family.coins | parameters.coins

    def bounds(field: str) -> tuple[int, int | None]:
        if field == "coins":
            is_seed = name in family.generator or not on_chip
            size = coins.get(name, _GENERATOR_SEED_BYTES) if is_seed else coins[name]
            return (size, None) if isinstance(size, int) else size
        if field == "msg" and field not in parameters.bytes:
            return 0, None
        size = parameters.bytes[field]
        return (size, size) if isinstance(size, int) else size

    def field(field: str) -> Field:
        least, most = bounds(field)
        encoding = family.encodings.get(f"{name}.{field}") or family.encodings.get(field, "bytes")
        return Field(name=field, min_bytes=least, max_bytes=most, encoding=encoding)

    return Operation(
        name=name,
        inputs=tuple(map(field, signature.inputs)),
        outputs=tuple(map(field, signature.outputs)),
        typical_ms=parameters.typical_ms[name] if on_chip else 0,
        paper_runs=family.paper_runs.get(name, _PAPER_RUNS),
        generator=name in family.generator,
    )
