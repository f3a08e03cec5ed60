"""Node.js, which rp2040js runs on: the system's, or else conda-forge's."""

import logging
from pathlib import Path

from pqpico import cache, tools
from pqpico.sources import conda

log = logging.getLogger(__name__)

_ENTRY = "tools/nodejs"


def locate() -> Path:
    return find() or install() / "node"


def find() -> Path | None:
    if program := tools.which("node"):
        return Path(program)
    return (prefix := cache.find(_ENTRY)) and prefix / "bin/node"


def install() -> Path:
    """Returns the folder that has conda-forge's node and npm."""

    def fill(prefix: Path) -> None:
        log.info("Fetching Node.js from conda-forge")
        conda.install(prefix, ["nodejs >=20"])

    return cache.ensure(_ENTRY, fill) / "bin"
