"""A kernel's own reference in C, compiled for this computer."""

import ctypes
import multiprocessing
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cached_property

from pqpico import tools
from pqpico.catalog import Values
from pqpico.catalog.kernels import Buffer, KernelScheme
from pqpico.catalog.paths import Resolver
from pqpico.errors import InputError
from pqpico.oracles.base import Oracle, Vector
from pqpico.oracles.host import shared_library

_DRAWN_BYTES = 16
_FENCE = b"\xa5" * 256


class CReference(Oracle):
    key = "c-reference"
    name = "the kernel's C reference, run on the host"

    def published(self) -> Iterator[Vector]:
        return iter(())

    def inputs(self, operation: str, draw: Callable[[int], bytes]) -> Values:
        return {buffer.name: _drawn(buffer, draw) for buffer in self._declared.kernel.inputs}

    def perform(self, operation: str, inputs: Values) -> Values:
        kernel, where = (
            self._declared.kernel,
            f"The reference of {self.scheme.name}, {self._declared.kernel.reference},",
        )
        before = [inputs.get(buffer.name, bytes(buffer.layout.size)) + _FENCE for buffer in kernel.buffers]
        # In a process of its own, since it is the user's code and may crash.
        # Fork, because a spawned process would run the caller's script again.
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as process:
            try:
                after = process.submit(_call, self._library, kernel.reference, before).result()
            except BrokenProcessPool as error:
                raise InputError(f"{where} crashed. Check the buffers in {self._declared.folder}.") from error
        outputs = {}
        for buffer, data in zip(kernel.buffers, after, strict=True):
            if not data.endswith(_FENCE):
                raise InputError(f"{where} wrote past the {buffer.layout.size:,} bytes of {buffer.name}.")
            if buffer.use != "in":
                values = buffer.layout.unpack_from(data)
                outputs[buffer.name] = buffer.layout.pack(
                    *(item % buffer.modulus if buffer.modulus else item for item in values)
                )
        return outputs

    @property
    def _declared(self) -> KernelScheme:
        if not isinstance(self.scheme, KernelScheme):
            raise InputError(f"{self.scheme.name}: the oracle {self.key!r} is for the kernels of a kernels.toml.")
        return self.scheme

    @cached_property
    def _library(self) -> str:
        kernel, resolver = self._declared.kernel, Resolver(self._declared.folder)
        files, includes = resolver.paths(kernel.reference_files), resolver.paths((".", *kernel.includes))
        try:
            library = shared_library(
                f"the reference of {self.scheme.name}", files, includes, kernel.defines, pinned=False
            )
        except tools.ToolError as error:
            if not tools.which("cc"):
                raise
            raise InputError(f"The reference of {self.scheme.name} does not build:\n{error.output.strip()}") from error
        if not hasattr(library, kernel.reference):
            raise InputError(f"{', '.join(map(str, files))} has no function {kernel.reference} that is not static.")
        return library._name


def _call(library: str, function: str, contents: list[bytes]) -> list[bytes]:
    buffers = [ctypes.create_string_buffer(data, len(data)) for data in contents]
    ctypes.CDLL(library)[function](*buffers)
    return [buffer.raw for buffer in buffers]


def _drawn(buffer: Buffer, draw: Callable[[int], bytes]) -> bytes:
    """Draws a buffer's input. Overflows hide at the ends of a stated range, so a quarter of the values lie there."""
    if buffer.range is None:
        return draw(buffer.layout.size)
    (least, most), data = buffer.range, draw(_DRAWN_BYTES * buffer.count)
    numbers = (divmod(int.from_bytes(data[at : at + _DRAWN_BYTES]), 8) for at in range(0, len(data), _DRAWN_BYTES))
    return buffer.layout.pack(
        *(buffer.range[eighth] if eighth < 2 else least + rest % (most - least + 1) for rest, eighth in numbers)
    )
