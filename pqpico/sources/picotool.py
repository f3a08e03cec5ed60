"""picotool, built from source with the host's compilers. It turns our ELF files into UF2."""

import logging
import shutil
import tempfile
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
    tools.check_for_cmake(source, pins.PICOTOOL.variable)
    log.info("Building picotool")
    options = [
        f"-DPICO_SDK_PATH={tools.check_for_cmake(sdk, pins.PICO_SDK.variable)}",
        f"-DCMAKE_MAKE_PROGRAM={tools.which('ninja')}",
        "-DPICOTOOL_NO_LIBUSB=1",
        "-DCMAKE_BUILD_TYPE=None",  # it runs for milliseconds, so optimising would cost more than it saves
        "-DCMAKE_CXX_FLAGS=-include cstdint",  # GCC 15's headers no longer bring this in
    ]
    # Not in the user's temporary folder, whose path CMake may not be able to take.
    with tempfile.TemporaryDirectory(dir=destination) as build:
        try:
            tools.run("cmake", "-S", source, "-B", build, "-G", "Ninja", *options, env=tools.build_environment())
            tools.run("cmake", "--build", build, env=tools.build_environment())
        except tools.ToolError as error:
            raise MissingError(
                f"picotool could not be built. It needs C and C++ compilers for this machine "
                f"(on Debian or Ubuntu: sudo apt-get install build-essential).\n{error}"
            ) from error
        shutil.copy2(Path(build, "picotool"), destination)
