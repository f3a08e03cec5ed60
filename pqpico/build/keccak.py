"""--keccak: puts one permutation under every implementation, by swapping whole files and editing none."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from pqpico import resources
from pqpico.build.objects import Section
from pqpico.catalog.manifest import Keccak
from pqpico.files import read_text

FOLDER = resources.FIRMWARE / "keccak"


class Permutation(NamedTuple):
    """In a manifest's notation. The files define what pq_keccak.h declares."""

    files: tuple[str, ...]
    includes: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    interleaved: bool = True


PERMUTATIONS: dict[Keccak, Permutation] = {
    "pqclean": Permutation(
        ("{firmware}/keccak/permutations/pqclean.c",), ("{pqclean}/common",), ("-fwhole-program",), interleaved=False
    ),
    "xkcp": Permutation(
        (
            "{firmware}/keccak/permutations/xkcp.c",
            "{xkcp}/lib/low/KeccakP-1600/ARM/KeccakP-1600-u2-32bi-armv6m-le-gcc.s",
        )
    ),
    "m0plus": Permutation(
        ("{firmware}/keccak/permutations/m0plus.c", "{firmware}/m0plus/{common,keccak}/*.[cS]"),
        ("{firmware}/m0plus", "{firmware}/m0plus/include"),
    ),
}


class Swap(NamedTuple):
    files: list[Path]
    includes: list[Path]
    """To add."""
    permutation: Keccak | None
    """To add, for the files that call pq_keccak.h."""
    already_chosen: bool


def swap(files: Sequence[Path], default: Keccak | None, chosen: Keccak | None, pqclean: Path | None) -> Swap:
    """`default` is the manifest's permutation, and `pqclean` the pinned source, if the manifest names it."""
    swapped, includes, needed, already_chosen = [], [], default is not None, False
    for file in files:
        own, glue = _role(file, pqclean) if chosen else (None, None)
        if glue is None or own == chosen:
            swapped.append(file)
            already_chosen |= glue is not None
        else:
            swapped += [FOLDER / "under" / name for name in glue]
            includes.append(file.parent)
            needed = True
    if not needed:
        return Swap(swapped, [], None, already_chosen)
    return Swap(list(dict.fromkeys(swapped)), [*includes, FOLDER / "include"], chosen or default, already_chosen)


def _role(file: Path, pqclean: Path | None) -> tuple[Keccak | None, list[str] | None]:
    """Which of our choices a file is, and the files that take its place. None, None for any other file."""
    if file.name == "fips202.c" and _header_has(file, "shake128incctx") and "keccakf1600.h" not in read_text(file):
        return "pqclean" if file.parent.parent == pqclean else None, ["fips202.c"]
    if file.name == "keccakf1600.c" and _header_has(file, "KeccakF1600_StateXORBytes"):
        return None, ["pqm4.c"]
    if file.match("src/fips202/keccakf1600.c"):
        return None, ["native.c"]
    if file.match("m0plus/keccak/permute_*"):
        return "m0plus", ["m0plus.c"]
    return None, None


def _header_has(file: Path, name: str) -> bool:
    return file.with_suffix(".h").is_file() and name in read_text(file.with_suffix(".h"))


# The low words of some of iota's constants (FIPS 202, algorithm 6), and the odd bits of some.
_CONSTANTS = (
    (0x8000808B, 0x80008081, 0x80008009, 0x8000800A),
    (0x8000008B, 0x80008080, 0x80008088, 0x80008082),
)


def is_bypassed(kept: Iterable[Section], already_chosen: bool) -> bool:
    """Whether an image has a Keccak beside the chosen one, by the round constants and names in its sections."""
    names, tables = set(), 0
    for section in kept:
        names |= {symbol.name for symbol in section.symbols}
        tables += any(all(word.to_bytes(4, "little") in section.data for word in words) for words in _CONSTANTS)
    if "pq_keccak_permute" in names or already_chosen:
        return tables > ("pq_keccak_permute" in names) + already_chosen
    return tables > 0 or any(re.search(r"keccak|shake_?(128|256)|sha3_", name, re.IGNORECASE) for name in names)
