"""Reads the sizes and function names in a PQClean, pqm4 or NIST api.h, by running the compiler on it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from pqpico import cache, diagnosis, limits, resources, tools
from pqpico.errors import InputError
from pqpico.sources.toolchain import Toolchain

_ADAPTERS = resources.FIRMWARE / "foreign"
_MARK = "pq_expands"
_FUNCTIONS = (
    *(f"crypto_kem_{name}" for name in ("keypair", "enc", "dec")),
    "crypto_sign_keypair",
    *(f"crypto_sign{name}{form}" for name in ("", "_open", "_signature", "_verify") for form in ("", "_ctx")),
)


class Function(NamedTuple):
    name: str
    """The name by which an adapter calls it."""
    parameters: list[str]


class ApiHeader:
    def __init__(self, folder: Path, options: Sequence[str], toolchain: Toolchain) -> None:
        self.path, self._options, self._toolchain = folder / "api.h", options, toolchain
        lines = self._compile("".join(f'{_MARK} "{name}" {name};\n' for name in _FUNCTIONS), "-E", "-dD", "-P")
        self._macros = re.findall(r"^#define (\w+) ", lines, re.MULTILINE)
        self._code = re.sub(r"^#.*", "", lines, flags=re.MULTILINE)
        self._expansions = dict(re.findall(rf'{_MARK} "(\w+)"\s+(\w+)\s*;', self._code))

    def function(self, standard_name: str) -> Function | None:
        """Finds a function by its standard name. A namespace may be written before that, or added by a macro."""
        expanded = self._expansions.get(standard_name, standard_name)
        for prefix in ("", r"\w+"):
            if found := re.search(rf"\b({prefix}{expanded})\s*\(([^()]*)\)", self._code):
                return Function(standard_name if prefix == "" else found[1], found[2].split(","))
        return None

    def sizes(self, macros: dict[str, str]) -> dict[str, int]:
        """The values of macros, which may be namespaced and may be expressions."""
        names = []
        for macro in macros.values():
            if not (found := [name for name in self._macros if name == macro or name.endswith(f"_{macro}")]):
                raise InputError(f"{self.path} does not define {macro}.")
            names.append(min(found, key=len))
        assembly = self._compile(f"const int pq_sizes[] = {{1, {', '.join(names)}}};\n", "-S")
        values = re.findall(r"\.word\s+(-?\d+)", assembly.partition("\npq_sizes:")[2])
        sizes = dict(zip(macros, map(int, values[1:]), strict=False))
        if len(sizes) < len(macros) or min(sizes.values()) <= 0:
            raise InputError(f"{self.path}: {', '.join(names)} must all be more than 0.")
        limits.FIELD_BYTES.check(f"{self.path}: the largest of {', '.join(names)}", max(sizes.values()))
        return sizes

    def _compile(self, text: str, *steps: str) -> str:
        with cache.scratch() as scratch:
            (scratch / "sizes.c").write_text(f'#include "quiet_api.h"\n{text}')
            options = [*self._options, "-idirafter", str(_ADAPTERS), *steps, "-o", "output", "sizes.c"]
            try:
                tools.run(self._toolchain.gcc, *options, cwd=scratch, env=tools.build_environment())
            except tools.ToolError as error:
                cause = diagnosis.first_cause(error.output)
                raise InputError(f"{self.path} does not compile: {cause}\n{error.output.strip()}") from error
            return (scratch / "output").read_text(errors="replace")
