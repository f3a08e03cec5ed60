"""C that is compiled for this computer, and called through ctypes."""

import ctypes
import logging
import platform
from collections.abc import Sequence
from pathlib import Path

from pqpico import cache, tools
from pqpico.files import digest_of, file_digest

log = logging.getLogger(__name__)

# No fused multiply-add: a result must not depend on the host's processor.
_OPTIONS = ("-O3", "-ffp-contract=off", "-shared", "-fPIC", "-Wl,--no-undefined", "-Wl,-Bsymbolic")


def shared_library(
    name: str, files: Sequence[Path], includes: Sequence[Path] = (), defines: Sequence[str] = ()
) -> ctypes.CDLL:
    """Compiles once for each content of the files and the headers near them. ToolError has the compiler's message."""
    folders = dict.fromkeys([*includes, *(file.parent for file in files)])
    headers = [header for folder in folders for header in sorted(folder.rglob("*.h"))]
    contents = [(file.name, file_digest(file)) for file in (*files, *headers)]

    def compile_into(folder: Path) -> None:
        log.info("Building %s for this computer", name)
        options = [*_OPTIONS, *(f"-I{path}" for path in includes), *(f"-D{define}" for define in defines)]
        tools.run("cc", *options, "-o", folder / "library.so", *files, env=tools.build_environment())

    digest = digest_of(platform.machine(), _OPTIONS, list(defines), contents)
    return ctypes.CDLL(str(cache.ensure(f"host/{digest[:16]}", compile_into) / "library.so"))
