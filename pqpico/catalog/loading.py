"""Reads scheme folders: FAMILY/family.toml, and FAMILY/IMPL/manifest.toml."""

import fnmatch
from collections.abc import Iterator, Sequence
from pathlib import Path

from pqpico import resources
from pqpico.catalog.families import checked_name, read_family
from pqpico.catalog.kinds import OPERATIONS
from pqpico.catalog.manifest import Manifest
from pqpico.catalog.model import Implementation, Scheme
from pqpico.errors import InputError, suggestion
from pqpico.files import read_toml


def load(scheme_dirs: Sequence[Path] = ()) -> list[Implementation]:
    """Ours, and then those in the user's folders. A user's family may be one of ours."""
    families: dict[str, list[Scheme]] = {}
    found: dict[str, Implementation] = {}
    for root in (resources.FIRMWARE / "schemes", *scheme_dirs):
        manifests = sorted(root.resolve().glob("*/*/manifest.toml"))
        if not manifests:
            raise InputError(f"{root} has no FAMILY/IMPL/manifest.toml. See docs/schemes.md.")
        for path in sorted(root.glob("*/family.toml")):
            families[path.parent.name] = list(read_family(path))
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


def _implementations(path: Path, families: dict[str, list[Scheme]]) -> Iterator[Implementation]:
    family, manifest = path.parent.parent.name, read_toml(path, Manifest)
    if family not in families:
        raise InputError(f"{path}: there is no family {family!r}, and no family.toml. {suggestion(family, families)}")
    schemes = {scheme.name: scheme for scheme in families[family]}
    for pattern in manifest.per_scheme:
        if not fnmatch.filter(schemes, pattern):
            raise InputError(f"{path}: per_scheme: {family} has no scheme {pattern!r}. {suggestion(pattern, schemes)}")
    for name in manifest.schemes or schemes:
        if name not in schemes:
            raise InputError(f"{path}: {family} has no scheme {name!r}. {suggestion(name, schemes)}")
        yield Implementation(schemes[name], checked_name(path.parent.name, path), path.parent, manifest.of_scheme(name))
