"""Folders in PQClean's or pqm4's layout, crypto_kem/NAME/IMPL and crypto_sign/NAME/IMPL, which need no manifest."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from pqpico.catalog import foreign_sources
from pqpico.catalog.api_header import ApiHeader, Function
from pqpico.catalog.families import Family, ParameterSet, schemes_of
from pqpico.catalog.foreign_habits import Habits
from pqpico.catalog.kinds import OPERATIONS, Kind
from pqpico.catalog.manifest import Manifest, PerScheme
from pqpico.catalog.model import Implementation, Scheme
from pqpico.catalog.paths import Resolver
from pqpico.catalog.selection import plain_name, squash, without_context
from pqpico.errors import InputError
from pqpico.files import read_text, read_toml
from pqpico.sources import toolchain
from pqpico.sources.source import Located, Source
from pqpico.sources.toolchain import Toolchain

_KINDS: dict[str, Kind] = {"crypto_kem": "kem", "crypto_sign": "signature"}
_SHORT_NAMES = {kind: name.removeprefix("crypto_") for name, kind in _KINDS.items()}
_KEYS = {"pk": "CRYPTO_PUBLICKEYBYTES", "sk": "CRYPTO_SECRETKEYBYTES"}
_SIZES = {
    "kem": _KEYS | {"ct": "CRYPTO_CIPHERTEXTBYTES", "ss": "CRYPTO_BYTES"},
    "signature": _KEYS | {"sig": "CRYPTO_BYTES"},
}

_UNKNOWN_MS = 900
"""Stands in for a new scheme's unknown time. It is short enough for calls to be warm, and gives a deadline of 36 s."""
_CONTEXT_PARAMETERS = 7
_TARGET = ("-mcpu=cortex-m0plus", "-mthumb", "-w", "-fno-canonical-system-headers")
"""quiet_api.h makes api.h a system header. GCC would follow its links, and then find another set's parameters."""
_NIST_RANDOMBYTES = PerScheme(
    files=("{firmware}/foreign/nist_randombytes.c",), defines=("randombytes=pq_nist_randombytes",)
)


class _Settings(PerScheme):
    """A manifest.toml in such a folder, which is optional."""

    reference: bool = False
    host_build: bool = True
    known_answers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Foreign(Implementation):
    """A folder whose adapter is one of ours."""

    host: Manifest
    allocates: bool = False
    """Whether its own sources call malloc or the like."""
    states_heap: bool = False
    """Whether its manifest.toml gives `heap_bytes`."""
    is_alone: bool = False
    """Whether `only` has left it one operation."""

    @property
    def host_manifest(self) -> Manifest | None:
        return self.host if self._is_portable(self.host) else None

    def with_heap(self, heap_bytes: int) -> "Foreign":
        return replace(self, manifest=self.manifest.adding(PerScheme(heap_bytes=heap_bytes)))

    def only(self, operation: str) -> "Foreign":
        """For an image with one operation, which carries neither the data nor the buffers of the others."""
        scheme = self.scheme
        kept = {operation: scheme.operations[operation]}
        others = {name: item for name, item in scheme.all_operations.items() if name != operation}
        return replace(
            self,
            is_alone=True,
            scheme=scheme.model_copy(update={"operations": kept, "host_operations": others}),
            manifest=self.manifest.adding(PerScheme(defines=tuple(f"PQ_WITHOUT_{name.upper()}" for name in others))),
        )


@dataclass(frozen=True)
class Unusable(Implementation):
    """A folder that could not be read. Only building it is an error, so the rest of its checkout can still be used."""

    problem: str


def folders(root: Path) -> list[Path]:
    """The implementations under `root`, which may be a checkout, one implementation's folder, or any folder between.

    Names are taken from the path as given, without following links.
    """
    root = Path(os.path.normpath(root.absolute()))
    found = (path for depth in range(4) for path in sorted(root.glob("*/" * depth + "api.*")) if path.name == "api.h")
    return [path.parent for path in found if path.parent.parent.parent.name in _KINDS]


def implementations(found: Sequence[Path], known: Sequence[Scheme]) -> Iterator[Implementation]:
    locate, compiler = cache(Source.locate), cache(toolchain.locate)
    for path in found:
        kind, name, folder = _KINDS[path.parent.parent.name], plain_name(path.parent.name), path.resolve()
        # PQClean's SPHINCS+ names end in "simple", to tell them from a "robust" variant that it no longer has.
        ours = next(
            (item for item in known if squash(item.name) in (squash(name), squash(name).removesuffix("simple"))), None
        )
        try:
            yield _implementation(path, kind, name, ours, locate, compiler())
        except InputError as error:
            scheme = ours or _new_scheme(name, kind, dict.fromkeys(_SIZES[kind], 0), path)
            yield Unusable(scheme, plain_name(path.name), folder, Manifest(), str(error))


def _implementation(
    path: Path, kind: Kind, name: str, ours: Scheme | None, locate: Callable[[Source], Located], compiler: Toolchain
) -> Foreign:
    folder, checkout = path.resolve(), path.parents[2]
    settings = read_toml(folder / "manifest.toml", _Settings) if (folder / "manifest.toml").exists() else _Settings()
    added = PerScheme(**settings.model_dump(include=set(PerScheme.model_fields)))
    found = foreign_sources.sources(folder, checkout)
    chip, host = found.chip.adding(added), found.host.adding(added)
    includes = (f"-I{item}" for item in Resolver(folder, locate).paths(chip.includes))
    options = [*_TARGET, *includes, *(f"-D{item}" for item in chip.defines), *chip.cflags]
    header, declared = _declarations(folder, kind, options, compiler)
    sizes, adapter = header.sizes(_SIZES[kind]), _adapter(chip, kind, header, declared)
    habits = Habits(found.texts, options, compiler)
    fragments = habits.fragments()
    chip, host = (_without(fragments, manifest) for manifest in (chip, host))
    if habits.draws_by_long_long(chip.files):
        chip = chip.adding(_NIST_RANDOMBYTES)
    scheme = _checked(ours, kind, sizes, header.path) if ours else _new_scheme(name, kind, sizes, header.path)
    if "PQ_TAKES_CONTEXT=0" in adapter.defines:
        scheme = without_context(scheme)
    judging = settings.model_dump(include={"reference", "host_build"})
    judging["known_answers"] = settings.known_answers or tuple(map(str, _response_files(path)))
    manifest = chip.adding(adapter).model_copy(update=judging | {"generator": True})
    return Foreign(
        scheme,
        plain_name(path.name),
        folder,
        manifest,
        host.adding(adapter),
        found.allocates,
        settings.heap_bytes is not None,
    )


def _without(files: set[str], manifest: Manifest) -> Manifest:
    return manifest.model_copy(update={"files": tuple(file for file in manifest.files if file not in files)})


def _declarations(
    folder: Path, kind: Kind, options: list[str], compiler: Toolchain
) -> tuple[ApiHeader, tuple[str, ...]]:
    """api.h, with another header if it does not declare the functions itself, and the macro that names that."""
    first, wanted = ApiHeader(folder, options, compiler), f"crypto_{_SHORT_NAMES[kind]}_keypair"
    if not first.function(wanted):
        beside = [
            name for name in (f"crypto_{_SHORT_NAMES[kind]}.h", f"{_SHORT_NAMES[kind]}.h") if (folder / name).is_file()
        ]
        for name in (*beside, *(["nist_kem.h"] if kind == "kem" else [])):
            macro = f'PQ_DECLARATIONS="{name}"'
            if (header := ApiHeader(folder, [*options, f"-D{macro}"], compiler)).function(wanted):
                return header, (macro,)
    return first, ()


def _response_files(path: Path) -> list[Path]:
    """NIST's .rsp files: in the implementation's folder, or else in the scheme's, or else in the checkout's KAT/."""
    submitted = (
        item for item in sorted(path.parents[2].glob("KAT/*")) if squash(item.name) == squash(path.parent.name)
    )
    for place in (path, path / "KAT", path.parent, path.parent / "KAT", *submitted):
        if found := [file for file in sorted(place.glob("*.rsp")) if file.name[0] != "."]:
            return found
    return []


def _adapter(manifest: Manifest, kind: Kind, header: ApiHeader, declared: tuple[str, ...]) -> PerScheme:
    def function(*names: str) -> Function:
        if found := next(filter(None, map(header.function, names)), None):
            return found
        raise InputError(f"{header.path} does not declare {names[-1]}.")

    if kind == "kem":
        adapter, names = "kem", {"KEYPAIR": "keypair", "ENCAPS": "enc", "DECAPS": "dec"}
        defines = {macro: function(f"crypto_kem_{name}").name for macro, name in names.items()}
    else:
        adapter = "detached" if _has_detached_signatures(manifest, header) else "attached"
        pair = (
            ("crypto_sign_signature", "crypto_sign_verify")
            if adapter == "detached"
            else ("crypto_sign", "crypto_sign_open")
        )
        sign, verify = (function(f"{name}_ctx", name) for name in pair)
        if len(sign.parameters) != len(verify.parameters):
            raise InputError(f"{header.path}: {sign.name} and {verify.name} must both take a context, or neither.")
        defines = {
            "KEYPAIR": function("crypto_sign_keypair").name,
            "SIGN": sign.name,
            "VERIFY": verify.name,
            "LENGTH": "".join(sign.parameters[1:2]).partition("*")[0].strip(),
            "TAKES_CONTEXT": str(int(len(sign.parameters) == _CONTEXT_PARAMETERS)),
        }
    additions = tuple(f"PQ_{name}={value}" for name, value in defines.items())
    return PerScheme(files=(f"{{firmware}}/foreign/{adapter}.c",), defines=(*additions, *declared))


def _has_detached_signatures(manifest: Manifest, header: ApiHeader) -> bool:
    """Whether the detached functions exist. pqm4 never calls them, so some of its schemes only declare them."""
    names = ("crypto_sign_signature", "crypto_sign_verify")
    if not all(header.function(name) or header.function(f"{name}_ctx") for name in names):
        return False
    text = "".join(read_text(Path(file)) for file in manifest.files if Path(file).is_file())
    return all(name in text for name in names) or not (
        header.function("crypto_sign") or header.function("crypto_sign_ctx")
    )


def _checked(scheme: Scheme, kind: Kind, sizes: dict[str, int], path: Path) -> Scheme:
    fields = {field.name: field for item in scheme.all_operations.values() for field in (*item.inputs, *item.outputs)}
    advice = "If it is another scheme, give its folder another name."
    if scheme.kind != kind:
        raise InputError(f"{path} is for a {kind}, and {scheme.name} is a {scheme.kind}. {advice}")
    for name, size in sizes.items():
        if name in fields and not fields[name].takes(size):
            raise InputError(
                f"{path} has {size:,} bytes for {name}, and {scheme.name} has {fields[name].length}. {advice}"
            )
    return scheme


def _new_scheme(name: str, kind: Kind, sizes: dict[str, int], path: Path) -> Scheme:
    """A scheme that we do not know. Nor is it known how many coins it draws, so the chip's generator supplies them."""
    lengths: dict[str, int | tuple[int, int]] = {**sizes, "sig": (0, sizes.get("sig", 0)), "ctx": (0, 255)}
    parameters = ParameterSet(bytes=lengths, typical_ms=dict.fromkeys(OPERATIONS[kind], _UNKNOWN_MS))
    generator = tuple(operation for operation, fields in OPERATIONS[kind].items() if "coins" in fields.inputs)
    family = Family(
        kind=kind, standard="no known answers", generator=generator, campaigns=(), schemes={name: parameters}
    )
    return next(schemes_of(family, name, path))
