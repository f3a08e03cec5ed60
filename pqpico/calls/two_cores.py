"""A load for both cores, by which `bench` times the simulator when they share the bus."""

from pqpico import catalog, resources
from pqpico.build.builder import build
from pqpico.calls.calling import make_call, request_of
from pqpico.catalog import Scheme
from pqpico.catalog.manifest import Manifest
from pqpico.catalog.model import Field, Implementation, Operation
from pqpico.errors import CheckError
from pqpico.images.image import Image
from pqpico.images.settings import BuildSettings
from pqpico.oracles import oracle_for
from pqpico.target import Target

_SEEDS = {"seed0": bytes(32), "seed1": bytes(range(32))}
_PUBLIC_KEY_BYTES = 1952
_KEYGEN = Operation(
    name="keygen",
    inputs=tuple(Field(name=name, min_bytes=len(seed), max_bytes=len(seed)) for name, seed in _SEEDS.items()),
    outputs=tuple(Field(name=f"pk{core}", min_bytes=_PUBLIC_KEY_BYTES, max_bytes=_PUBLIC_KEY_BYTES) for core in (0, 1)),
    typical_ms=100,
    paper_runs=1,
)


def build_image() -> Image:
    manifest = Manifest(
        files=("two_cores.c", "{firmware}/m0plus/{common,keccak,ml_dsa}/*.[cS]"),
        includes=("{firmware}/m0plus", "{firmware}/m0plus/include"),
        heap_bytes=0,
    )
    scheme = Scheme.of_program("two-cores", "bench", "probe", [_KEYGEN])
    return build([Implementation(scheme, "bench", resources.FIRMWARE / "bench", manifest)], BuildSettings())[0]


def make_keys(target: Target) -> tuple[int, list[bytes]]:
    """The cycles in which both cores made a key, and the two public keys."""
    call = make_call(target, request_of(_KEYGEN, _SEEDS, target.image.record), "two keys").call
    if call.cycles is None:
        raise CheckError("The two cores' keys were not timed.")
    return call.cycles, list(call.outputs.values())


def check_keys(keys: list[bytes]) -> None:
    oracle = oracle_for(catalog.select_one(catalog.load(), "ml-dsa-65:m0plus").scheme)
    if keys != [(oracle.perform("keygen", {"coins": seed}) or {}).get("pk") for seed in _SEEDS.values()]:
        raise CheckError("Two busy cores made a wrong key.")
