"""Judges by a host build of PQClean, for outputs that no other implementation can reproduce.

It shows that the chip computes what the source says. The published digest, which both builds
must give, shows that the source is the scheme.
"""

import ctypes
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from pqpico.catalog import Values
from pqpico.errors import InputError
from pqpico.oracles.base import Oracle, Vector
from pqpico.oracles.host import shared_library
from pqpico.sources.pins import PQCLEAN


class HostBuild(Oracle):
    """Nothing is compiled until `perform`, so that a replay of stored answers needs no compiler."""

    def published(self) -> Iterator[Vector]:
        """PQClean publishes a digest, which is the scheme's nistkat_sha256, and no vectors."""
        return iter(())

    def perform(self, operation: str, inputs: Values) -> Values | None:
        outputs = {
            field.name: ctypes.create_string_buffer(field.max_bytes or 0)
            for field in self.scheme.all_operations[operation].outputs
        }
        sig_bytes = ctypes.c_size_t()
        arguments: tuple[object, ...]
        match operation:
            case "keygen":
                function, arguments = "keypair", (outputs["pk"], outputs["sk"])
            case "encaps":
                function, arguments = "enc", (outputs["ct"], outputs["ss"], inputs["pk"])
            case "decaps":
                function, arguments = "dec", (outputs["ss"], inputs["ct"], inputs["sk"])
            case "sign":
                function = "signature"
                arguments = (outputs["sig"], ctypes.byref(sig_bytes), *_sized(inputs["msg"]), inputs["sk"])
            case _:
                function, arguments = "verify", (*_sized(inputs["sig"]), *_sized(inputs["msg"]), inputs["pk"])

        coins = inputs.get("coins", b"")
        self._library.host_set_coins(*_sized(coins))
        status = self._library[f"PQCLEAN_{self._namespace}_CLEAN_{self._api}_{function}"](*arguments)
        if (drawn := ctypes.c_size_t.in_dll(self._library, "host_coins_drawn").value) > len(coins):
            raise InputError(f"{self.scheme.name} {operation} draws {drawn:,} bytes of coins, not {len(coins):,}.")
        if status != 0:
            return None
        return {name: value.raw[: sig_bytes.value if name == "sig" else None] for name, value in outputs.items()}

    @property
    def _api(self) -> str:
        return "crypto_kem" if self.scheme.kind == "kem" else "crypto_sign"

    @property
    def _namespace(self) -> str:
        return self.scheme.name.replace("-", "").upper()

    @cached_property
    def _library(self) -> ctypes.CDLL:
        root = PQCLEAN.locate().path
        folder, common = root / self._api / self.scheme.name / "clean", root / "common"
        files = [
            *sorted(folder.glob("*.c")),
            common / "aes.c",
            common / "fips202.c",
            Path(__file__).with_name("coins.c"),
        ]
        return shared_library(self.scheme.name, files, [common])


def _sized(data: bytes) -> tuple[bytes, ctypes.c_size_t]:
    return data, ctypes.c_size_t(len(data))
