"""The profiler and the constant-time checker on anyone's ELF file, as `exec` runs it."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import ValidationError

from pqpico.errors import CheckError, InputError
from pqpico.inspection import marks
from pqpico.inspection.brief import Brief, Tool
from pqpico.inspection.debug_info import DebugInfo
from pqpico.inspection.declarations import Declarations, Marking
from pqpico.inspection.findings import Leaks, leaks_of
from pqpico.inspection.profiler import profile_of
from pqpico.inspection.symbols import Symbols
from pqpico.runs.profile import Profile
from pqpico.simulator.firmware import Firmware
from pqpico.simulator.machine import Event


class ProgramInspection:
    """Inspects all calls of the measured functions together. The default is `main`, or else the whole program."""

    def __init__(
        self,
        tool: Tool,
        firmware: Firmware,
        measure: Sequence[str] = (),
        declarations: Sequence[Path] = (),
        secrets: Sequence[str] = (),
    ) -> None:
        if firmware.elf is None:
            raise InputError(f"{firmware.path} is a UF2, which has no symbols. Give the ELF file.")
        if firmware.earlier_elves:
            raise InputError("A profile, or the following of secrets, takes one ELF file. Give the others as UF2.")
        self._path, self._from_the_start = firmware.elf.path, set(measure) <= {"main"}
        self._roots = firmware.addresses_of(measure or (["main"] if "main" in firmware.elf.code_labels else []))
        self._roots = self._roots or {firmware.elf.file["e_entry"] & ~1: "from its entry point"}
        shown = {symbol: names.signature for symbol, names in firmware.demangled.items()}
        self._debug = DebugInfo(Symbols(firmware.elf, self._roots, shown), {})

        read = Declarations.read(declarations)
        self._declarations = read.model_copy(update={"secret": (*read.secret, *map(_secret, secrets))})
        if tool == "leaks" and not self._declarations.secret:
            raise InputError("Nothing is marked as secret. Give --secret, or [[secret]] in a file of --declarations.")
        roots = list(self._roots)
        self._marks = marks.declared_marks(self._declarations, self._debug.symbols, roots) if tool == "leaks" else []
        self.brief = Brief(tool, self._debug.symbols, roots, [mark for _, mark in self._marks])

    def profile(self, report: Event, sram_budget_bytes: int, projection: bool = False) -> Profile:
        self._check_reached(report)
        title = f"{self._path.name} {', '.join(dict.fromkeys(self._roots.values()))}"
        return profile_of(
            report, self._debug, self._declarations, sram_budget_bytes, title=title, projection=projection
        )

    def leaks(self, report: Event) -> Leaks:
        self._check_reached(report)
        leaks = leaks_of([report], self._debug, self._declarations, self._marks)
        if not leaks.secret_instructions:
            raise CheckError(
                " ".join([f"{self._path} never computed with a secret, so nothing was checked.", *leaks.warnings])
            )
        return leaks.model_copy(update={"warnings": [*leaks.warnings, *self._marked_too_early()]})

    def _marked_too_early(self) -> Iterator[str]:
        """A variable is marked as the measured function starts, and loses its mark when it is overwritten."""
        elf = self._debug.symbols.elf
        unfilled = [item for item in elf.file.iter_sections() if item["sh_type"] == "SHT_NOBITS"]
        for marking, mark in self._marks if self._from_the_start else ():
            if (mark.secret and not marking.function) and any(
                0 <= mark.displacement - item["sh_addr"] < item["sh_size"] for item in unfilled
            ):
                yield (
                    f"{' and '.join(marking.data)} was marked before the program had filled it, and filling it clears "
                    "the mark. Name the function that uses it, with --measure or as FUNCTION:VARIABLE."
                )

    def _check_reached(self, report: Event) -> None:
        if not report["contexts"]:
            raise CheckError(f"{self._path} never reached {' or '.join(self._roots.values())}. It may be inlined.")


def _secret(text: str) -> Marking:
    """`DATA`, or `FUNCTION:DATA`. The function's name may have `::` in it."""
    function, *data = re.split(r"(?<!:):(?!:)", text, maxsplit=1)
    try:
        return Marking(data=tuple(data), at=function) if data and "[" not in function else Marking(data=(text,))
    except ValidationError as error:
        raise InputError(f"--secret {error.errors()[0]['ctx']['error']}.") from error
