"""C++ and Rust names as their source has them, from the toolchain's c++filt."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pqpico import cache, tools
from pqpico.sources import toolchain

_MANGLED = re.compile(r"_[ZR][\w.$]+", re.ASCII)


class Demangled(NamedTuple):
    name: str
    """As in `crypto::sign`."""
    signature: str
    """As in `crypto::sign(char const*, int)`. For Rust it is the name."""


def demangle(symbols: Iterable[str]) -> dict[str, Demangled]:
    """Has an entry for each symbol that is mangled. With none, it needs no toolchain."""
    mangled = sorted(set(filter(_MANGLED.fullmatch, symbols)))
    if not mangled:
        return {}
    program = toolchain.locate().gcc.with_name("arm-none-eabi-c++filt")
    with cache.scratch() as scratch:
        (scratch / "symbols").write_text("\n".join(mangled))
        names, signatures = (
            tools.run(program, "--no-verbose", *options, f"@{scratch / 'symbols'}").splitlines()
            for options in (["--no-params"], [])
        )
    return dict(zip(mangled, map(Demangled, names, signatures), strict=True))
