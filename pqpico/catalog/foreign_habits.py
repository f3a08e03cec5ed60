"""Two habits of NIST submissions that the text alone cannot settle, since either may lie under an #if."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from pqpico import tools
from pqpico.sources.toolchain import Toolchain

_INCLUDED_C = re.compile(r'#\s*include\s*"(?:[^"\n]*/)?([^"/\n]+\.c)"')
_MAY_DRAW = re.compile(r'randombytes|rng\.h|\.(c|inc|inl|i)"')
_LONG_DRAW = re.compile(r"\brandombytes\s*\([^,()]*,\s*(const\s+)?(unsigned\s+long\s+long|uint64_t)\b")


class Habits:
    """Runs the compiler only on a folder whose text raises the question."""

    def __init__(self, texts: Mapping[Path, str], options: Sequence[str], toolchain: Toolchain) -> None:
        self._texts, self._options, self._toolchain = texts, options, toolchain

    def fragments(self) -> set[str]:
        """The C files that are there to be included by another, and do not compile by themselves."""
        names = {name for text in self._texts.values() for name in _INCLUDED_C.findall(text)}
        return {str(path) for path in self._texts if path.name in names and self._run(path, "-fsyntax-only") is None}

    def draws_by_long_long(self, files: Iterable[str]) -> bool:
        """Whether these call a randombytes whose length has 64 bits."""
        if not any(map(_LONG_DRAW.search, self._texts.values())):
            return False
        callers = (path for path in map(Path, files) if _MAY_DRAW.search(self._texts.get(path, "")))
        return any(_LONG_DRAW.search(self._run(path, "-E", "-P") or "") for path in callers)

    def _run(self, path: Path, *steps: str) -> str | None:
        try:
            return tools.run(self._toolchain.gcc, *self._options, *steps, path, env=tools.build_environment())
        except tools.ToolError:
            return None
