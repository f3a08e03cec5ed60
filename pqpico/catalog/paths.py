"""Expands the paths in a manifest, which start at its folder or at a {source}, and may hold wildcards and {a,b}."""

import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from pqpico import limits, resources
from pqpico.errors import InputError
from pqpico.sources import pins
from pqpico.sources.source import Located, Source

_CHOICE = r"\{([^{},]*,[^{}]*)\}"


class Resolver:
    def __init__(self, folder: Path, locate: Callable[[Source], Located] = Source.locate) -> None:
        self._folder, self._locate = folder, locate
        self.sources: dict[str, Located] = {}
        """The pinned sources that the paths have named so far."""

    def paths(self, patterns: Sequence[str]) -> list[Path]:
        return list(dict.fromkeys(path for pattern in patterns for path in self._expand(pattern)))

    def _expand(self, pattern: str) -> Iterator[Path]:
        choices = re.findall(_CHOICE, pattern)
        limits.NESTING.check(f"{self._folder}: the number of {{,}} in {pattern[:40]}", len(choices))
        ways = math.prod(choice.count(",") + 1 for choice in choices)
        limits.ENTRIES.check(f"{self._folder}: the number of paths that {pattern[:40]} stands for", ways)
        if os.path.exists(literal := self._folder / pattern):  # noqa: PTH110 (Path.exists raises for a long name)
            matches = [literal]
        elif choice := re.search(_CHOICE, pattern):
            matches = self.paths([pattern.replace(choice[0], option, 1) for option in choice[1].split(",")])
        else:
            base, relative = self._split(pattern)
            is_glob = any(character in relative for character in "*?[") and not Path(relative).is_absolute()
            matches = (sorted(base.glob(relative)) if is_glob else []) or [base / relative]
        for match in matches:
            if not match.exists():
                problem = f"is a link to {match.readlink()}, which is missing" if match.is_symlink() else "is missing"
                raise InputError(f"{self._folder} needs {pattern}, but {match} {problem}.")
            # A link to a file is not resolved, because the compiler looks for headers beside the link first.
            yield match.resolve() if match.is_dir() else Path(match.parent.resolve(), match.name)

    def _split(self, pattern: str) -> tuple[Path, str]:
        head, _, rest = pattern.partition("/")
        if head == "{firmware}":
            return resources.FIRMWARE, rest
        if head[:1] == "{" and (source := pins.FOR_SCHEMES.get(head[1:-1])):
            if source.name not in self.sources:
                self.sources[source.name] = self._locate(source)
            return self.sources[source.name].path, rest
        return self._folder, pattern
