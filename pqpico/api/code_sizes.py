"""The size of PQClean's object files, as the paper's table VI counts it. It tells which flags the paper used."""

from pathlib import Path

from pqpico import cache
from pqpico.analysis.judging.claims import CodeSizes
from pqpico.analysis.reading import printed
from pqpico.build.compiling import TARGET, Unit, compile_unit
from pqpico.build.objects import read_sections
from pqpico.sources import pins, toolchain


def of_the_papers_schemes() -> CodeSizes:
    """Without PQClean's common code, and before the linker drops anything."""
    root, gcc = pins.PQCLEAN.locate().path, toolchain.locate()

    def size(source: Path, level: str, scratch: Path) -> int:
        options = (*TARGET, f"-{level}", "-ffunction-sections", "-fdata-sections", f"-I{root / 'common'}")
        compiled = compile_unit(Unit(source, options), scratch / "unit.o", gcc, {root: "pqclean"})
        return sum(len(section.data) for section in read_sections(compiled.path) if section.is_loaded)

    with cache.scratch() as scratch:
        return {
            level: {
                scheme: sum(size(source, level, scratch) for source in root.glob(f"crypto_*/{scheme}/clean/*.c"))
                for scheme in printed.load().memory
            }
            for level in ("O3", "Os")
        }
