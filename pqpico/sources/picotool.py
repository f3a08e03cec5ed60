"""picotool, built from source with the host's compilers. It turns our ELF files into UF2."""

import logging
import shutil
from pathlib import Path

from pqpico import cache, tools
from pqpico.errors import MissingError
from pqpico.sources import pins

log = logging.getLogger(__name__)

_ENTRY = f"tools/picotool-{pins.PICOTOOL.sha256[:12]}"


def locate() -> Path:
    return cache.ensure(_ENTRY, _build) / "picotool"


def find() -> Path | None:
    return (entry := cache.find(_ENTRY)) and entry / "picotool"


def _build(destination: Path) -> None:
    source, sdk = pins.PICOTOOL.locate().path, pins.PICO_SDK.locate().path
    log.info("Building picotool")
    options = [
        f"-DPICO_SDK_PATH={sdk}",
        f"-DCMAKE_MAKE_PROGRAM={tools.which('ninja')}",
        "-DPICOTOOL_NO_LIBUSB=1",
        "-DCMAKE_BUILD_TYPE=None",  # it runs for milliseconds, so optimising would cost more than it saves
        "-DCMAKE_CXX_FLAGS=-include cstdint",  # GCC 15's headers no longer bring this in
    ]
    with cache.scratch() as build:
        try:
            tools.run("cmake", "-S", source, "-B", build, "-G", "Ninja", *options, env=tools.build_environment())
            tools.run("cmake", "--build", build, env=tools.build_environment())
        except tools.ToolError as error:
            raise MissingError(
                f"picotool could not be built. It needs C and C++ compilers for this machine "
                f"(on Debian or Ubuntu: sudo apt-get install build-essential).\n{error}"
            ) from error
        shutil.copy2(build / "picotool", destination)
