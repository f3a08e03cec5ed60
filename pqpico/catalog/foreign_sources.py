"""Which files a folder in PQClean's or pqm4's layout needs: its own, and the hashes and ciphers that it includes."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from pqpico.catalog import kernels
from pqpico.catalog.manifest import Manifest
from pqpico.catalog.paths import Resolver
from pqpico.files import read_text

_LIBRARIES = {
    "sp800-185": "fips202",
    "nistseedexpander": "aes",
    "fips202": None,
    "keccakf1600": None,
    "sha2": None,
    "aes-publicinputs": None,
    "aes": None,
}
"""The headers that PQClean and pqm4 provide for every scheme, each with the other one that it needs, if any."""

_ARMV6M = "{firmware}/foreign/armv6m"
_FOR_THE_CHIP = {
    "aes": (f"{_ARMV6M}/aes_sliced.c",),
    "aes-publicinputs": (f"{_ARMV6M}/aes_table.c",),
    "sha2": (f"{_ARMV6M}/sha2.c", "{firmware}/m0plus/sha2/sha{256,512}*.[cS]"),
}
_FOR_THE_HOST = {
    "aes": ("{pqclean}/common/aes.c",),
    "aes-publicinputs": ("{pqclean}/common/aes.c",),
    "sha2": ("{pqclean}/common/sha2.c",),
}
"""pqm4 has these three only for the Cortex-M4. The host's share no code with the chip's, and so check them."""

_COMPILED = (".c", ".S", ".s")
_INCLUDED = (".h", ".inc", ".inl", ".i", ".def")
_SUFFIXES = (*_COMPILED, *_INCLUDED)
_OTHER_PROCESSORS = re.compile(r"avx|sse\d|aesni|neon|aarch64|x86|riscv|^m4|^(sse|vec)$", re.IGNORECASE)
_ALLOCATION = re.compile(r"\b(malloc|calloc|realloc|aligned_alloc|(posix_)?memalign)\b")
_INCLUDE = re.compile(r'#\s*include\s*["<]([^">\n]+)')


class Sources(NamedTuple):
    chip: Manifest
    host: Manifest
    allocates: bool
    """By the folder's own text, less its copies of the libraries, whose few contexts fit in any heap."""
    texts: dict[Path, str]
    """Of the folder's own files, and of the checkout's randombytes.h."""


def sources(folder: Path, checkout: Path) -> Sources:
    own, places = _own_files(folder)
    text = "\n".join(own.values())
    left_out = {*kernels.reference_files(folder), *(path for path in own if _is_scaffolding(path, own[path]))}
    files = [str(path) for path in own if path.suffix in _COMPILED and path not in left_out]
    own_names = {path.name for path in own}

    # pqm4's common/ is for the Cortex-M4, and mupq/common/ is in portable C.
    commons = [path for path in (checkout / "mupq/common", checkout / "common") if (path / "fips202.h").is_file()][:1]
    is_mupq = any((place / "hal.h").is_file() for place in commons)
    is_pqclean = "PQCLEAN_" in own[folder / "api.h"] and not (checkout / "mupq").is_dir()
    has_header = "fips202.h" in own_names or bool(commons)
    needs_release = is_pqclean and not has_header and bool(re.search(r"(shake|sha3_)\w+_ctx_release", text))
    is_for_pqm4 = is_mupq or not (is_pqclean or commons)

    def manifest(is_host: bool) -> Manifest:
        libraries: list[str] = []
        needed = set(_LIBRARIES) & {name.removesuffix(".h") for name in _INCLUDE.findall(text)}
        for name, other in _LIBRARIES.items():
            if name not in needed or f"{name}.c" in own_names:
                continue
            needed |= {other} if other else set()
            theirs = [place / f"{name}.c" for place in commons if (place / f"{name}.c").is_file()]
            if name in _FOR_THE_CHIP and is_for_pqm4:
                libraries += (_FOR_THE_HOST if is_host else _FOR_THE_CHIP)[name]
            elif theirs and (name != "keccakf1600" or is_host or not is_mupq):
                libraries.append(str(theirs[0]))
                needed |= {"keccakf1600"} if '"keccakf1600.h"' in read_text(theirs[0]) else set()
            elif name == "keccakf1600":
                libraries.append("{firmware}/keccak/under/pqm4.c")
            elif name == "fips202" and not needs_release:
                libraries.append("{firmware}/keccak/under/fips202.c")
            elif name == "aes-publicinputs":
                needed.add("aes")
            else:
                libraries.append(f"{{pqclean}}/common/{name}.c")

        has_our_keccak = any(file.startswith("{firmware}/keccak") for file in libraries)
        includes = [
            *map(str, places),
            *(["{firmware}/foreign/host", "{pqclean}"] if is_for_pqm4 and is_host else []),
            *([_ARMV6M] if is_for_pqm4 and not is_host else []),
            *map(str, commons),
            *([] if needs_release else ["{firmware}/foreign/pqm4"]),
            "{pqclean}/common",
            *(["{firmware}/m0plus", "{firmware}/m0plus/include"] if f"{_ARMV6M}/sha2.c" in libraries else []),
        ]
        return Manifest(
            description=f"from {folder}",
            files=(*files, *dict.fromkeys(libraries)),
            includes=tuple(includes),
            defines=() if is_pqclean else ("PQM4",),
            keccak=("pqclean" if is_host else "m0plus") if has_our_keccak else None,
        )

    allocates = any(
        _ALLOCATION.search(own[path]) for path in own if path.stem not in _LIBRARIES and path not in left_out
    )
    shared = {path: read_text(path) for place in commons if (path := place / "randombytes.h").is_file()}
    return Sources(manifest(is_host=False), manifest(is_host=True), allocates, own | shared)


def _own_files(folder: Path) -> tuple[dict[Path, str], list[Path]]:
    """The text of each file in the folder, in src/, and in each subfolder from which they include a header.

    Also those folders, in which the compiler is to look for headers.
    """
    below = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix in _INCLUDED
        and not any(part[0] == "." or _OTHER_PROCESSORS.search(part) for part in path.relative_to(folder).parts[:-1])
    ]
    texts: dict[Path, str] = {}
    places = [folder, *filter(Path.is_dir, [folder / "src"])]
    for place in places:  # which grows
        names = sorted(path.name for path in place.iterdir() if path.suffix in _SUFFIXES and path.name[0] != ".")
        found = {path: read_text(path) for path in Resolver(place).paths(names)}
        texts |= found
        for name in dict.fromkeys(_INCLUDE.findall("\n".join(found.values()))):
            header = _header(name, [place, *places], below)
            if header and header.parent not in places:
                places.append(header.parent)
    return texts, places


def _header(name: str, places: Iterable[Path], below: list[Path]) -> Path | None:
    """The folder's own header that an #include means, if there is one."""
    beside = (Path(os.path.normpath(place / name)) for place in places)
    elsewhere = (path for path in below if path.name == name)
    return next((path for path in (*beside, *elsewhere) if path in below), None)


def _is_scaffolding(path: Path, text: str) -> bool:
    """Whether a file is a test program or a source of random bytes. The harness is both."""
    if path.name == "rng.c":
        return "randombytes_init" in text
    is_program = re.search(r"^(int\s+)?main\s*\(", text, re.MULTILINE)
    return path.name == "randombytes.c" or bool(is_program and re.search("KAT|test|bench|speed|main", path.name))
