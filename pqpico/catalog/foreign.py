"""Folders in PQClean's or pqm4's layout, crypto_kem/NAME/IMPL and crypto_sign/NAME/IMPL, which need no manifest."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pqpico import limits
from pqpico.catalog import kernels
from pqpico.catalog.api_header import ApiHeader, Function
from pqpico.catalog.families import Family, ParameterSet, schemes_of
from pqpico.catalog.kinds import OPERATIONS, Kind
from pqpico.catalog.manifest import Manifest, PerScheme
from pqpico.catalog.model import Implementation, Scheme
from pqpico.catalog.paths import Resolver
from pqpico.catalog.selection import plain_name, squash, without_context
from pqpico.errors import InputError
from pqpico.files import read_text, read_toml
from pqpico.sources import toolchain
from pqpico.sources.source import Source

_KINDS: dict[str, Kind] = {"crypto_kem": "kem", "crypto_sign": "signature"}
_KEYS = {"pk": "CRYPTO_PUBLICKEYBYTES", "sk": "CRYPTO_SECRETKEYBYTES"}
_SIZES = {
    "kem": _KEYS | {"ct": "CRYPTO_CIPHERTEXTBYTES", "ss": "CRYPTO_BYTES"},
    "signature": _KEYS | {"sig": "CRYPTO_BYTES"},
}
_LIBRARIES = {
    "sp800-185": "fips202",
    "nistseedexpander": "aes",
    "aes-publicinputs": "aes",
    "fips202": None,
    "keccakf1600": None,
    "sha2": None,
    "aes": None,
}
"""The headers that PQClean and pqm4 provide for every scheme, each with the other one that it needs, if any."""

_UNKNOWN_MS = 900
"""Stands in for a new scheme's unknown time. It is short enough for calls to be warm, and gives a deadline of 36 s."""
_CONTEXT_PARAMETERS = 7
_SIGNED_MESSAGE_BYTES = 8192
"""The longest message in the known answers."""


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
            manifest = _sources(folder, path.parents[2])
            includes = Resolver(folder, locate).paths(manifest.includes)
            options = [
                *(f"-I{item}" for item in includes),
                *(f"-D{item}" for item in manifest.defines),
                *manifest.cflags,
            ]
            header = ApiHeader(folder, options, compiler())
            sizes = header.sizes(_SIZES[kind])
            manifest = _with_adapter(manifest, kind, header, sizes)
            scheme = _checked(ours, kind, sizes, header.path) if ours else _new_scheme(name, kind, sizes, header.path)
            if "PQ_TAKES_CONTEXT=0" in manifest.defines:
                scheme = without_context(scheme)
            yield Implementation(scheme, plain_name(path.name), folder, manifest)
        except InputError as error:
            scheme = ours or _new_scheme(name, kind, dict.fromkeys(_SIZES[kind], 0), path)
            yield Unusable(scheme, plain_name(path.name), folder, Manifest(), str(error))


def _sources(folder: Path, checkout: Path) -> Manifest:
    """The folder's files, and the hashes and ciphers that they include: the checkout's own, or else ours."""
    listed = sorted(path for path in folder.iterdir() if path.suffix in (".c", ".S", ".s", ".h"))
    listed = Resolver(folder).paths([path.name for path in listed if not path.name.startswith(".")])
    text = "\n".join(map(read_text, listed))
    left_out = {folder / "randombytes.c", *kernels.reference_files(folder)}
    files = [str(path) for path in listed if path.suffix != ".h" and path not in left_out]

    # pqm4's common/ is for the Cortex-M4, and mupq/common/ has Keccak in portable C.
    commons = [path for path in (checkout / "mupq/common", checkout / "common") if (path / "fips202.h").is_file()][:1]
    is_pqclean = "PQCLEAN_" in read_text(folder / "api.h") and not (checkout / "mupq").is_dir()
    has_header = any((place / "fips202.h").is_file() for place in (folder, *commons))
    needs_release = is_pqclean and not has_header and re.search(r"(shake|sha3_)\w+_ctx_release", text)
    is_mupq = any((place / "hal.h").is_file() for place in commons)
    includes = [
        ".",
        *(["{firmware}/foreign/portable", "{pqclean}"] if is_mupq else []),
        *map(str, commons),
        *([] if needs_release else ["{firmware}/foreign/pqm4"]),
        "{pqclean}/common",
    ]

    needed = {name for name in _LIBRARIES if re.search(rf'#\s*include\s*["<]{name}\.h', text)}
    for name, other in _LIBRARIES.items():
        if name not in needed or (folder / f"{name}.c").exists():
            continue
        needed |= {other} if other else set()
        theirs = [place / f"{name}.c" for place in commons if (place / f"{name}.c").is_file()]
        if theirs and not (is_mupq and name in ("aes", "sha2")):
            files.append(str(theirs[0]))
            needed |= {"keccakf1600"} if '"keccakf1600.h"' in read_text(theirs[0]) else set()
        elif name == "keccakf1600":
            files.append("{firmware}/keccak/under/pqm4.c")
        elif name == "fips202" and not needs_release:
            files.append("{firmware}/keccak/under/fips202.c")
        elif name != "aes-publicinputs":
            files.append(f"{{pqclean}}/common/{name}.c")

    path = folder / "manifest.toml"
    manifest = Manifest(
        description=f"from {folder}",
        files=tuple(files),
        includes=tuple(includes),
        defines=() if is_pqclean else ("PQM4",),
        keccak="pqclean" if any(file.startswith("{firmware}/keccak") for file in files) else None,
    )
    return manifest.adding(read_toml(path, PerScheme)) if path.exists() else manifest


def _with_adapter(manifest: Manifest, kind: Kind, header: ApiHeader, sizes: dict[str, int]) -> Manifest:
    def function(*names: str) -> Function:
        if found := next(filter(None, map(header.function, names)), None):
            return found
        raise InputError(f"{header.path} does not declare {names[-1]}.")

    heap_bytes = manifest.heap_bytes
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
        if adapter == "attached":
            heap_bytes += 2 * (_SIGNED_MESSAGE_BYTES + sizes["sig"])  # the signed message, and the opened one
    additions = tuple(f"PQ_{name}={value}" for name, value in defines.items())
    return manifest.adding(
        PerScheme(
            files=(f"{{firmware}}/foreign/{adapter}.c",),
            defines=additions,
            heap_bytes=limits.HEAP_BYTES.check(f"The heap for {header.path}", heap_bytes),
        )
    )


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
