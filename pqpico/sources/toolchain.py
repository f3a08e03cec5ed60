"""Arm GCC: the user's own, or Debian 12's (the paper's version) unpacked into the cache."""

import logging
import platform
import shutil
from dataclasses import dataclass
from pathlib import Path

from pqpico import cache, tools
from pqpico.errors import MissingError
from pqpico.files import digest_of, file_digest
from pqpico.sources.routes import BrokenDownloadError, Debian

log = logging.getLogger(__name__)

_GCC = "arm-none-eabi-gcc"
_PACKAGES = {
    "gcc-arm-none-eabi=15:12.2.rel1-1": "2bbd4f4145e9a3669f58ddab6a3190b768949f07cc444d23e98743d905f83e16",
    "binutils-arm-none-eabi=2.40-2+18+b1": "c8f9da2a434366bfe5a66a8267cb3b1df028f1d95278715050c222b43e1c221c",
    "libnewlib-arm-none-eabi=3.3.0-1.3+deb12u1": "c80278e8332940eaf9738910258bb85b21c30aacf246a5e363fee230d3605e84",
    "libnewlib-dev=3.3.0-1.3+deb12u1": "ab5e6e80d66a6f2f8b9b22b9297154a676a5434ac82e48b88e8164548bc72115",
}
_ENTRY = f"tools/gcc-{digest_of(_PACKAGES)[:12]}"

REMEDY = """\
Install Arm GCC with newlib, or set PICO_TOOLCHAIN_PATH to the folder that has bin/arm-none-eabi-gcc:
  Debian, Ubuntu:  sudo apt-get install gcc-arm-none-eabi libnewlib-arm-none-eabi
  Fedora:          sudo dnf install arm-none-eabi-gcc-cs arm-none-eabi-gcc-cs-c++ arm-none-eabi-newlib
  Arch:            sudo pacman -S arm-none-eabi-gcc arm-none-eabi-newlib"""


@dataclass(frozen=True)
class Toolchain:
    gcc: Path
    version: str
    sha256: str
    """Of the compiler proper and its C library, which between them decide an image's bytes."""


def locate() -> Toolchain:
    if found := find():
        return found
    try:
        return _describe(cache.ensure(_ENTRY, _unpack) / "usr/bin" / _GCC)
    except MissingError as error:
        installed = tools.which(_GCC)
        if installed is None:
            raise MissingError(f"Debian's Arm GCC could not be unpacked here: {error}\n{REMEDY}") from error
    # Remembered, so that the next command does not go to the network to be told the same.
    log.warning("The pinned Arm GCC cannot be unpacked here; using %s", installed)
    cache.ensure(f"{_ENTRY}-unavailable", lambda _: None)
    return _describe(Path(installed))


def find() -> Toolchain | None:
    if own := tools.folder_from_environment("PICO_TOOLCHAIN_PATH"):
        for gcc in (own / "bin" / _GCC, own / _GCC):
            if gcc.is_file():
                return _describe(gcc)
        raise MissingError(f"PICO_TOOLCHAIN_PATH is {own}, which has no bin/{_GCC}.\n{REMEDY}")
    if unpacked := cache.find(_ENTRY):
        return _describe(unpacked / "usr/bin" / _GCC)
    if cache.find(f"{_ENTRY}-unavailable") and (installed := tools.which(_GCC)):
        return _describe(Path(installed))
    return None


def _describe(gcc: Path) -> Toolchain:
    libc = Path(tools.run(gcc, "-mcpu=cortex-m0plus", "-mthumb", "-print-file-name=libc.a").strip())
    if not libc.is_absolute():
        raise MissingError(f"{gcc} has no C library.\n{REMEDY}")
    compiler = Path(tools.run(gcc, "-print-prog-name=cc1").strip())
    version = tools.run(gcc, "-dumpfullversion").strip()
    return Toolchain(gcc, version, digest_of(file_digest(compiler), file_digest(libc)))


def _unpack(root: Path) -> None:
    if platform.machine() != "x86_64":
        raise MissingError(f"it is pinned for x86-64, and this is {platform.machine()}")
    log.info("Fetching Arm GCC 12.2.1 from Debian bookworm")
    for package, sha256 in _PACKAGES.items():
        route = Debian(package, sha256, release="bookworm")
        with cache.scratch() as scratch:
            try:
                archive = route.verified(scratch)
            except BrokenDownloadError:
                archive = route.verified(scratch)
            tools.run("dpkg-deb", "--extract", archive, root)

    # The libraries for other cores are nine tenths of the size.
    for multilib in [*root.glob("usr/lib/**/thumb/*"), *root.glob("usr/lib/**/arm/v5te")]:
        if multilib.name != "v6-m":
            shutil.rmtree(multilib)
    # The packages' install scripts would have made these links.
    (root / "usr/lib/arm-none-eabi/lib").symlink_to("newlib")
    (root / "usr/lib/arm-none-eabi/include").symlink_to("../../include/newlib")
    tools.run(root / "usr/bin" / _GCC, "-x", "c", "-c", "/dev/null", "-o", "/dev/null")
