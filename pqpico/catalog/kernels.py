"""Reads a kernels.toml: single functions, each with its buffers and a reference in C. docs/schemes.md explains it."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, StringConstraints, model_validator

from pqpico.catalog.families import Family, FreeForm, ParameterSet, schemes_of
from pqpico.catalog.manifest import Keccak, Manifest
from pqpico.catalog.model import Implementation, Scheme
from pqpico.catalog.paths import Resolver
from pqpico.catalog.selection import plain_name
from pqpico.files import read_toml
from pqpico.limits import KERNEL_BUFFER_BYTES, TYPICAL_MS

FILE = "kernels.toml"

_Identifier = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
_Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]{0,15}$")]
_CODES = {
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
}


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Buffer(_Table):
    name: _Name
    use: Literal["in", "out", "inout"]
    type: Literal["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"] = "uint8"
    count: PositiveInt
    range: tuple[int, int] | None = None
    """The least and the greatest input."""
    modulus: Annotated[int, Field(gt=1, lt=2**32)] | None = None
    """Outputs need only be congruent to the reference's."""

    @property
    def layout(self) -> struct.Struct:
        return struct.Struct(f"<{self.count}{_CODES[self.type]}")

    @property
    def limits(self) -> tuple[int, int]:
        """The least and the greatest value of its type."""
        values = 256 ** struct.calcsize(f"<{_CODES[self.type]}")
        return (0, values - 1) if self.type.startswith("u") else (-values // 2, values // 2 - 1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        least, most = self.limits
        if self.range and not least <= self.range[0] <= self.range[1] <= most:
            raise ValueError(f"range must be [least, greatest], within {self.type}")
        if self.modulus and (self.modulus - 1 > most or self.type == "uint64"):
            raise ValueError(f"{self.type} cannot be reduced by this modulus")
        if KERNEL_BUFFER_BYTES.problem(self.count) or KERNEL_BUFFER_BYTES.problem(self.layout.size):
            raise ValueError("a buffer may have at most 64 KiB")
        if self.name == "coins":
            raise ValueError("`coins` is the name of a call's random bytes")
        return self


class Kernel(_Table):
    function: _Identifier
    files: tuple[str, ...]
    reference: _Identifier
    reference_files: tuple[str, ...]
    buffers: tuple[Buffer, ...]
    """The function's arguments, in order."""
    description: str = ""
    includes: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    keccak: Keccak | None = None
    typical_ms: Annotated[float, TYPICAL_MS.on_value] = 1

    @property
    def inputs(self) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.use != "out"]

    @property
    def outputs(self) -> list[Buffer]:
        return [buffer for buffer in self.buffers if buffer.use != "in"]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.outputs or len({buffer.name for buffer in self.buffers}) < len(self.buffers):
            raise ValueError("a kernel needs a buffer that is `out` or `inout`, and each buffer a name of its own")
        return self


class _File(_Table):
    kernels: dict[_Name, Kernel]


class KernelScheme(Scheme):
    """A scheme with the kernel and folder that its oracle needs. A run records neither, only the expected outputs."""

    kernel: Kernel
    folder: Path

    def __eq__(self, other: object) -> bool:
        """Two folders' kernels are one scheme if their buffers are alike. The first one's reference serves both."""
        return isinstance(other, KernelScheme) and (self.name, self.kernel.buffers) == (
            other.name,
            other.kernel.buffers,
        )


def implementations(path: Path) -> Iterator[Implementation]:
    folder = path.parent.resolve()
    for name, kernel in read_toml(path, _File).kernels.items():
        inputs, outputs = ([buffer.name for buffer in side] for side in (kernel.inputs, kernel.outputs))
        sizes: dict[str, int | tuple[int, int]] = {buffer.name: buffer.layout.size for buffer in kernel.buffers}
        family = Family(
            kind="kernel",
            standard="a kernel",
            oracle="c-reference",
            operations={name: FreeForm(inputs=tuple(inputs), outputs=tuple(outputs))},
            encodings={buffer.name: f"{buffer.count} of {buffer.type}, little-endian" for buffer in kernel.buffers},
            campaigns=(),
            schemes={name: ParameterSet(bytes=sizes, typical_ms={name: kernel.typical_ms})},
        )
        scheme = KernelScheme(**dict(next(schemes_of(family, name, path))), kernel=kernel, folder=folder)
        macros = {
            "KERNEL": name,
            "FUNCTION": kernel.function,
            "ARGUMENTS": ",".join(
                f"IN({inputs.index(item.name)})" if item.use == "in" else f"OUT({outputs.index(item.name)})"
                for item in kernel.buffers
            ),
            "PREPARE": "".join(
                f"COPY({inputs.index(item)},{outputs.index(item)})" for item in inputs if item in outputs
            ),
            "FINISH": "".join(
                f"REDUCE({index},{item.type}_t,{item.modulus}LL)"
                for index, item in enumerate(kernel.outputs)
                if item.modulus
            ),
        }
        manifest = Manifest(
            description=kernel.description or f"{kernel.function}, held to {kernel.reference}",
            files=(*kernel.files, "{firmware}/kernels/adapter.c"),
            includes=(".", *kernel.includes),
            defines=(*kernel.defines, *(f"PQ_{macro}={value}" for macro, value in macros.items())),
            keccak=kernel.keccak,
        )
        yield Implementation(scheme, plain_name(folder.name), folder, manifest)


def reference_files(folder: Path) -> set[Path]:
    """The files that serve only as kernels' references, and so are not part of a scheme in the same folder."""
    kernels = read_toml(folder / FILE, _File).kernels.values() if (folder / FILE).exists() else ()
    own = Resolver(folder).paths
    references = {path for kernel in kernels for path in own(kernel.reference_files)}
    return references - {path for kernel in kernels for path in own(kernel.files)}
