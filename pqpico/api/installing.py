"""The tools and sources that pqpico needs."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from pqpico import cache, tools
from pqpico.api.failures import Judged, our_errors
from pqpico.errors import MissingError, PqpicoError
from pqpico.simulator import platform as rp2040
from pqpico.sources import node, picotool, pins, renode, toolchain
from pqpico.sources.source import Source

_FETCH = "Run `pqpico setup`, or any command that needs it."
_COMPILERS = "Install C and C++ compilers, for picotool and some oracles (sudo apt-get install build-essential)."


@dataclass(frozen=True)
class Requirement:
    name: str
    ok: bool
    detail: str
    """Its version or path; or, if it is missing, how to get it."""


@dataclass(frozen=True)
class DoctorResult(Judged):
    findings: list[Requirement]

    @property
    def problem(self) -> str | None:
        missing = ", ".join(finding.name for finding in self.findings if not finding.ok)
        return f"Missing: {missing}." if missing else None

    def check(self) -> None:
        """Raises MissingError unless everything is here."""
        if problem := self.problem:
            raise MissingError(problem)


@our_errors()
def setup() -> Path:
    """Fetches and builds every tool and source, so that everything works offline. Returns the cache's folder."""
    toolchain.locate()
    for source in pins.ALL:
        source.locate()
    picotool.locate()
    node.locate()
    rp2040.prepare(renode.locate())
    return cache.root()


@our_errors()
def platform() -> Path:
    """The script that loads the RP2040 into your own Renode, by `include @PATH`."""
    return rp2040.prepare(renode.locate()) / rp2040.SCRIPT


@our_errors()
def doctor() -> DoctorResult:
    """Says what is here, what is missing, and how to get it. It downloads nothing."""

    def of_source(source: Source) -> Requirement:
        return _look(source.name, lambda: (found := source.find()) and found.version, _FETCH)

    findings = [
        _look("python", lambda: sys.version.split()[0], ""),
        _look("cache", _writable_cache, f"{cache.root()} cannot be written. Set PQPICO_CACHE to another folder."),
        *(_look(name, lambda name=name: tools.which(name), "Install pqpico again.") for name in ("cmake", "ninja")),  # type: ignore[misc]
        _look("cc", lambda: tools.which("cc"), _COMPILERS),
        _look(
            "arm-gcc",
            lambda: (found := toolchain.find()) and f"{found.version}, {found.gcc}",
            f"{_FETCH} Without a Debian mirror:\n{toolchain.REMEDY}",
        ),
        *map(of_source, pins.ALL),
        _look(
            "picotool (built)",
            picotool.find,
            _FETCH if tools.which(os.environ.get("CXX", "c++")) else _COMPILERS,
        ),
        _look("node", node.find, _FETCH),
        _look("renode", lambda: (found := renode.find()) and f"{found.version()}, {found.program}", _FETCH),
    ]
    return DoctorResult(findings)


def _look(name: str, find: Callable[[], object], remedy: str) -> Requirement:
    try:
        found = find()
    except PqpicoError as error:
        return Requirement(name, False, str(error))
    return Requirement(name, bool(found), str(found or remedy))


def _writable_cache() -> str | None:
    tools.check_for_cmake(cache.root(), "PQPICO_CACHE")
    existing = next(folder for folder in (cache.root(), *cache.root().parents) if folder.exists())
    return str(cache.root()) if existing.is_dir() and os.access(existing, os.W_OK) else None
