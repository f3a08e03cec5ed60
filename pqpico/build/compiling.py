"""Compiles one file. A C file's object is kept under a digest of its preprocessed text, so images share it."""

import os
import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from pqpico import cache, tools
from pqpico.files import digest_of
from pqpico.sources.toolchain import Toolchain

TARGET = ("-mcpu=cortex-m0plus", "-mthumb")
WARNINGS = ("-Wall", "-Wextra", "-Wshadow", "-Werror")
"""For our own files."""


@dataclass(frozen=True)
class Unit:
    source: Path
    options: tuple[str, ...]


@dataclass(frozen=True)
class Compiled:
    source: Path
    path: Path
    read: frozenset[Path]
    """Every file that went into it."""


def compile_unit(unit: Unit, output: Path, toolchain: Toolchain, places: Mapping[Path, str]) -> Compiled:
    """`places` names folders, so that no path of this machine reaches the object. Of two, the later wins."""
    folder = output.parent
    places = {folder: "build", toolchain.gcc.parent.parent: "gcc", **places}
    maps = [f"-ffile-prefix-map={path}={name}" for path, name in places.items()]
    by_compiler, by_assembler, expanded = (Path(f"{output}.{suffix}") for suffix in ("d", "as.d", "i"))

    def gcc(*options: str | Path) -> None:
        env = tools.build_environment() | {"PWD": str(folder)}
        tools.run(toolchain.gcc, *maps, *unit.options, *options, unit.source, cwd=folder, env=env)

    def translate() -> None:
        gcc("-c", "-o", output.name, "-MD", "-MF", by_compiler.name, "-Xassembler", f"--MD={by_assembler.name}")

    if unit.source.suffix == ".c":
        gcc("-E", "-fno-working-directory", "-o", expanded.name, "-MD", "-MF", by_compiler.name)
        text = expanded.read_text(errors="surrogateescape")
    # Assembly is quick, and the assembler may read files that the preprocessor does not.
    if unit.source.suffix != ".c" or ".incbin" in text or ".include" in text:
        translate()
    else:
        for path, name in reversed(places.items()):
            text = text.replace(f' "{path}/', f' "{name}/')
        options = [option for option in unit.options if not re.match(r"-(D|I|isystem).", option)]
        key = digest_of(toolchain.sha256, options, text)[:24]

        def fill(entry: Path) -> None:
            translate()
            shutil.copyfile(output, entry / "object.o")

        shutil.copyfile(cache.ensure(f"objects/{key}", fill) / "object.o", output)
    return Compiled(unit.source, output, frozenset({unit.source, *_listed(by_compiler), *_listed(by_assembler)}))


def _listed(rule: Path) -> list[Path]:
    """The files that a rule for Make depends on, less temporary ones."""
    if not rule.exists():
        return []
    words = re.findall(r"(?:\\[ #]|\S)+", os.fsdecode(rule.read_bytes()).replace("\\\n", " "))
    paths = (Path(re.sub(r"\\([ #])", r"\1", word).replace("$$", "$")) for word in words[1:])
    return [path for path in paths if path.is_absolute() and path.is_file()]
