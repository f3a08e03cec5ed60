"""C that is compiled for this computer, and called through ctypes."""

import ctypes
import logging
import os
import platform
from collections.abc import Sequence
from pathlib import Path

from pqpico import cache, saves, tools
from pqpico.files import digest_of

log = logging.getLogger(__name__)

# No fused multiply-add: a result must not depend on the host's processor.
_OPTIONS = ("-O3", "-ffp-contract=off", "-shared", "-fPIC", "-Wl,--no-undefined", "-Wl,-Bsymbolic")


def shared_library(
    name: str, files: Sequence[Path], includes: Sequence[Path] = (), defines: Sequence[str] = (), pinned: bool = True
) -> ctypes.CDLL:
    """Compiles the files, or takes them from the cache. On failure, ToolError has the compiler's message.

    The cache's key covers the files and the headers near them. Unless the files are `pinned`, it also covers
    whatever else the compiler says that they include.
    """
    options = [*_OPTIONS, *(f"-I{path}" for path in includes), *(f"-D{define}" for define in defines)]
    folders = dict.fromkeys([*includes, *(file.parent for file in files)])
    near = [*files, *(header for folder in folders for header in sorted(folder.rglob("*.h")))]

    def attempt(watch: saves.Watch) -> Path:
        rules = "" if pinned else tools.run("cc", *options, "-MM", *files, env=tools.build_environment())
        read = [*near, *saves.files_in_rule(os.fsencode(rules))]
        contents = [(file.name, saves.contents_of(file)) for file in read]

        def compile_into(folder: Path) -> None:
            log.info("Building %s for this computer", name)
            tools.run("cc", *options, "-o", folder / "library.so", *files, env=tools.build_environment())
            watch.check(read)

        digest = digest_of(platform.machine(), _OPTIONS, list(defines), contents)
        return cache.ensure(f"host/{digest[:16]}", compile_into)

    return ctypes.CDLL(str(saves.until_undisturbed(attempt, near) / "library.so"))
