"""Reads scheme folders: FAMILY/family.toml, and FAMILY/IMPL/manifest.toml."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict

from pqpico import resources
from pqpico.catalog.kinds import OPERATIONS, Kind
from pqpico.catalog.model import Field, Implementation, Manifest, Operation, Scheme
from pqpico.errors import InputError, suggestion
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


def load(scheme_dirs: Sequence[Path] = ()) -> list[Implementation]:
    """Ours, and then those in the user's folders. A user's family may be one of ours."""
    families: dict[str, list[Scheme]] = {}
    found: dict[str, Implementation] = {}
    for root in (resources.FIRMWARE / "schemes", *scheme_dirs):
        manifests = sorted(root.resolve().glob("*/*/manifest.toml"))
        if not manifests:
            raise InputError(f"{root} has no FAMILY/IMPL/manifest.toml. See docs/schemes.md.")
        for path in sorted(root.glob("*/family.toml")):
            families[path.parent.name] = list(_schemes(path))
        for path in manifests:
            for implementation in _implementations(path, families):
                if other := found.get(str(implementation)):
                    raise InputError(f"{implementation} is in both {other.folder} and {path.parent}. Rename one.")
                found[str(implementation)] = implementation

    # Post-quantum first, then by kind, then as each family lists them.
    kinds: list[str] = list(OPERATIONS)
    schemes = [scheme for family in families.values() for scheme in family]
    schemes.sort(key=lambda scheme: (scheme.nist_level is None, kinds.index(scheme.kind)))
    order = [scheme.name for scheme in schemes]
    return sorted(found.values(), key=lambda item: order.index(item.scheme.name))


def _checked_name(name: str, path: Path) -> str:
    """Names go into file names, CMake targets and CSV cells, so they are kept plain."""
    if not re.fullmatch(r"[a-z0-9][a-z0-9_+-]*", name):
        raise InputError(f"{path}: the name {name!r} may have only a-z, 0-9, '-', '_' and '+'.")
    return name


def _implementations(path: Path, families: dict[str, list[Scheme]]) -> Iterator[Implementation]:
    family, manifest = path.parent.parent.name, read_toml(path, Manifest)
    if family not in families:
        raise InputError(f"{path}: there is no family {family!r}, and no family.toml. {suggestion(family, families)}")
    schemes = {scheme.name: scheme for scheme in families[family]}
    for name in manifest.schemes or schemes:
        if name not in schemes:
            raise InputError(f"{path}: {family} has no scheme {name!r}. {suggestion(name, schemes)}")
        yield Implementation(schemes[name], _checked_name(path.parent.name, path), path.parent, manifest)


def _schemes(path: Path) -> Iterator[Scheme]:
    family = read_toml(path, _Family)
    for name, parameters in family.schemes.items():
        try:
            operations = {operation: _operation(operation, family, parameters) for operation in OPERATIONS[family.kind]}
        except KeyError as error:
            raise InputError(f"{path}: {name} needs bytes, coins or typical_ms for {error}.") from error
        yield Scheme(
            name=_checked_name(name, path),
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
