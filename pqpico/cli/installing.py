"""`setup`, `doctor` and `platform`."""

import os
import sys
from collections.abc import Callable
from dataclasses import asdict, dataclass

from pqpico import cache, tools
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import MissingError, PqpicoError
from pqpico.simulator import platform as rp2040
from pqpico.sources import node, picotool, pins, renode, toolchain
from pqpico.sources.source import Source

_FETCH = "Run `pqpico setup`, or any command that needs it."
_COMPILERS = "Install C and C++ compilers, for picotool and some oracles (sudo apt-get install build-essential)."


@dataclass(frozen=True)
class Finding:
    name: str
    ok: bool
    detail: str


def setup() -> None:
    """Fetch and build every tool and source. After this, everything works offline."""
    toolchain.locate()
    for source in pins.ALL:
        source.locate()
    picotool.locate()
    node.locate()
    rp2040.prepare(renode.locate())
    output.say(f"Everything is ready, in {cache.root()}")


def platform() -> None:
    """Print the script that loads the RP2040 into your own Renode, by `include @PATH`."""
    print(rp2040.prepare(renode.locate()) / rp2040.SCRIPT)


def doctor(as_json: o.Json = False) -> None:
    """Say what is here, what is missing, and how to get it. It downloads nothing."""

    def of_source(source: Source) -> Finding:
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
    if as_json:
        output.print_json(list(map(asdict, findings)))
    else:
        for finding in findings:
            print(f"{'ok' if finding.ok else 'MISSING':<9}{finding.name:<18}{finding.detail}")
    if missing := [finding.name for finding in findings if not finding.ok]:
        raise MissingError(f"Missing: {', '.join(missing)}.")


def _look(name: str, find: Callable[[], object], remedy: str) -> Finding:
    try:
        found = find()
    except PqpicoError as error:
        return Finding(name, False, str(error))
    return Finding(name, bool(found), str(found or remedy))


def _writable_cache() -> str | None:
    tools.check_for_cmake(cache.root(), "PQPICO_CACHE")
    existing = next(folder for folder in (cache.root(), *cache.root().parents) if folder.exists())
    return str(cache.root()) if existing.is_dir() and os.access(existing, os.W_OK) else None
