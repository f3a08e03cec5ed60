"""Unpacks a compiler's Debian packages into a folder, from which it runs without being installed."""

import logging
import os
import platform
import shlex
import shutil
from pathlib import Path

from pqpico import cache, tools
from pqpico.errors import MissingError
from pqpico.files import digest_of, file_digest
from pqpico.sources import apt
from pqpico.sources.pins.compilers import Packages
from pqpico.sources.routes import BrokenDownloadError, Debian

log = logging.getLogger(__name__)

_LIBRARIES = "usr/lib/x86_64-linux-gnu"

# Each script has the digest of what it starts, so that the script's own digest stands for the program's.
_ON_ITS_OWN_LIBC = """\
#!/bin/sh
# Starts the program {sha256} on the C library that was unpacked with it.
libraries="${{0%/*}}"/{libraries}
exec "$libraries/ld-linux-x86-64.so.2" --library-path "$libraries" --argv0 "$0" "$0.real" "$@"
"""
_CLANG = """\
#!/bin/sh
# Starts the clang of the packages {sha256} with the libraries that were unpacked with it.
root="${{0%/*}}/.."
LD_LIBRARY_PATH="$root/{libraries}" exec "$root/usr/lib/llvm-19/bin/clang" "$@"
"""


def gcc(packages: Packages, root: Path) -> None:
    """Leaves usr/bin/arm-none-eabi-gcc."""
    libraries(packages, root)
    # The packages' install scripts would have made these links.
    (root / "usr/lib/arm-none-eabi/lib").symlink_to("newlib")
    (root / "usr/lib/arm-none-eabi/include").symlink_to("../../include/newlib")
    if "libc6" in packages.host_libraries:
        _start_on_own_libc(root)
    tools.run(root / "usr/bin/arm-none-eabi-gcc", "-x", "c", "-c", "/dev/null", "-o", "/dev/null")


def clang(packages: Packages, root: Path) -> None:
    """Leaves bin/clang."""
    _extract(packages, root)
    (root / "bin").mkdir()
    _write_script(root / "bin/clang", _CLANG.format(sha256=digest_of(packages.pinned), libraries=_LIBRARIES))
    tools.run(root / "bin/clang", "-x", "c", "-c", "/dev/null", "-o", "/dev/null")


def libraries(packages: Packages, root: Path) -> None:
    """Keeps those for ARMv6-M. The libraries for other cores are nine tenths of the size."""
    _extract(packages, root)
    for multilib in [*root.glob("usr/lib/**/thumb/*"), *root.glob("usr/lib/**/arm/v5te")]:
        if multilib.name != "v6-m":
            shutil.rmtree(multilib)


def _extract(packages: Packages, root: Path) -> None:
    if platform.machine() != "x86_64":
        raise MissingError(f"it is pinned for x86-64, and this is {platform.machine()}")
    log.info("Fetching %s from Debian %s", packages.title, packages.release)
    for package, sha256 in packages.pinned.items():
        route = Debian(package, sha256, release=packages.release)
        with cache.scratch() as scratch:
            try:
                archive = route.verified(scratch)
            except BrokenDownloadError:
                archive = route.verified(scratch)
            tools.run("dpkg-deb", "--extract", archive, root)
    if packages.host_libraries:
        with cache.scratch() as scratch:
            names = (f"{name}/{packages.release}" for name in packages.host_libraries)
            apt.get(packages.release, "download", *names, cwd=scratch)
            for archive in scratch.glob("*.deb"):
                tools.run("dpkg-deb", "--extract", archive, root)


def _start_on_own_libc(root: Path) -> None:
    """Puts a script in the place of each program, since a later Debian's programs need its C library and loader."""
    folders = [root / "usr/bin", root / "usr/lib/arm-none-eabi/bin", *root.glob("usr/lib*/gcc/arm-none-eabi/*")]
    for program in [file for folder in folders for file in folder.iterdir() if _is_program(file)]:
        way = shlex.quote(os.path.relpath(root / _LIBRARIES, program.parent))
        script = _ON_ITS_OWN_LIBC.format(sha256=file_digest(program), libraries=way)
        program.rename(f"{program}.real")
        _write_script(program, script)


def _is_program(file: Path) -> bool:
    return file.is_file() and os.access(file, os.X_OK) and ".so" not in file.suffixes


def _write_script(path: Path, text: str) -> None:
    path.write_text(text)
    path.chmod(0o755)
