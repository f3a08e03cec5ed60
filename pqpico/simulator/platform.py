"""Prepares the RP2040 platform for Renode: our C# compiled, the boot ROM, and a script that loads both."""

import logging
import re
import shutil
import struct
from collections.abc import Iterable
from pathlib import Path

from pqpico import cache, resources, saves, tools
from pqpico.errors import MissingError
from pqpico.files import digest_of, file_digest, tree_digest
from pqpico.sources import pins
from pqpico.sources.renode import Renode
from pqpico.timing import TimingModel

log = logging.getLogger(__name__)

SCRIPT = "rp2040.resc"
LIBRARY = "PqPico.dll"

_DESCRIPTIONS = ("rp2040.repl", SCRIPT, "timing.toml")
_ROM_BYTES = 16 * 1024

# Compiling at each start would cost Renode three seconds.
_LOAD_LIBRARY = """\
from Antmicro.Renode.Utilities import TypeManager
TypeManager.Instance.ScanFile({path!r}.decode("utf-8"))
"""


def prepare(renode: Renode) -> Path:
    """Returns the folder that has rp2040.resc, which any Renode script can include."""
    rom = pins.BOOT_ROM.locate()
    files = [*sources(), *(resources.RENODE / name for name in _DESCRIPTIONS)]
    watch, model = saves.Watch(files), tree_digest(resources.RENODE, files)
    key = digest_of(model, file_digest(Path(__file__)), rom.sha256, str(renode.program), str(cache.root()))

    def fill(folder: Path) -> None:
        (folder / "bootrom.bin").write_bytes(boot_rom())
        shutil.copy(resources.RENODE / "rp2040.repl", folder)
        if renode.prefix:
            log.info("Compiling the RP2040 model")
            compile_csharp(renode, sources(), folder / LIBRARY)
            model_file = folder / "load.py"
            model_file.write_text(_LOAD_LIBRARY.format(path=bytes(folder / LIBRARY)))
        else:
            model_file = folder / "model.cs"
            model_file.write_text(_as_one_file(sources()))
        script = (resources.RENODE / SCRIPT).read_text().replace("{model}", model_file.name)
        (folder / SCRIPT).write_text(script.replace("{timing}", "\n".join(TimingModel.default().commands())))
        watch.check()

    return cache.ensure(f"platform/{key[:16]}", fill)


def commands(link: Path) -> list[str]:
    """The script's commands, for a Renode that has `link` to the prepared folder in its working folder.

    `include` would put the whole path into them, and the monitor cannot parse every path."""
    lines = (link / SCRIPT).read_text().replace("$ORIGIN", f"@{link.name}").splitlines()
    return [line for line in lines if line and not line.startswith((":", "#"))]


def sources() -> list[Path]:
    return sorted(resources.RENODE.glob("*/*.cs"))


def compile_csharp(renode: Renode, files: Iterable[Path], output: Path, target: str = "library") -> None:
    """With the Roslyn that comes with conda-forge's Renode. C# 9 is what Renode's own compiler takes.

    renode/PqPico.csproj gives an editor the same options.
    """
    assert renode.prefix is not None
    dotnet = renode.prefix / "lib/dotnet"
    references = [
        *dotnet.glob("packs/Microsoft.NETCore.App.Ref/*/ref/net*/*.dll"),
        *(renode.prefix / f"libexec/renode-cli/{name}.dll" for name in ("Infrastructure", "ELFSharp", "Migrant")),
    ]
    options = [
        "-nologo",
        "-noconfig",
        "-nostdlib",
        "-unsafe",
        "-optimize",
        "-deterministic",
        "-langversion:9",
        "-nullable",
    ]
    tools.run(
        dotnet / "dotnet",
        next(dotnet.glob("sdk/*/Roslyn/bincore/csc.dll")),
        *options,
        "-warnaserror",
        "-warn:9999",
        "-nowarn:1701",  # Renode was built for an older .NET than it runs on
        "-nowarn:8524",  # a switch must cover each name of an enum, but not numbers that have none
        f"-target:{target}",
        f'-out:"{output}"',
        *(f'-reference:"{path}"' for path in references),
        *files,
        env=renode.environment,
    )


def _as_one_file(files: Iterable[Path]) -> str:
    """Renode compiles one file at a time. Each file's `using` lines move into its namespace."""
    pattern = re.compile(r"\A(.*?)^(namespace [\w.]+\n\{\n)", re.DOTALL | re.MULTILINE)
    return "#nullable enable\n" + "\n".join(pattern.sub(r"\2\1", file.read_text()) for file in files)


def boot_rom() -> bytes:
    listing = pins.BOOT_ROM.locate().path / "bootrom.py"
    words = [int(word, 16) for word in re.findall(r"^\s+(0x[0-9A-Fa-f]{8}),$", listing.read_text(), re.MULTILINE)]
    if 4 * len(words) != _ROM_BYTES:
        raise MissingError(f"{listing} has {len(words):,} words, and the boot ROM has {_ROM_BYTES // 4:,}.")
    return struct.pack(f"<{len(words)}I", *words)
