"""`handshake`."""

from dataclasses import asdict
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from pqpico import catalog
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.images.settings import BuildSettings
from pqpico.table import Table

if TYPE_CHECKING:
    from pqpico.handshake.measuring import Role


class Roles(StrEnum):
    both = "both"
    client = "client"
    server = "server"


@o.builds("sram_functions")  # it names functions of one image, and there are five
def handshake(
    kem: Annotated[str, Argument(metavar="KEM", help="A KEM or a key agreement, such as ml-kem-768 or x25519.")],
    sig: Annotated[str, Argument(metavar="SIG", help="The server's signature scheme, such as ml-dsa-44:clean.")],
    aead: Annotated[str, Argument(metavar="AEAD", help="For the first message, such as chacha20-poly1305.")],
    role: Annotated[Roles, Option(help="The side that the chip plays.")] = Roles.both,
    msg_bytes: Annotated[str, Option(metavar="SIZE", help="The length of the first message.")] = "64",
    seed: o.Seed = 0,
    cache: o.Cache = o.CacheState.cold,
    timeout: o.Timeout = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Perform a signed key exchange and a first message, the simulated chip against the host."""
    from pqpico.handshake import measuring
    from pqpico.handshake.chip import Timing
    from pqpico.handshake.exchange import Handshake
    from pqpico.handshake.script import SIDES
    from pqpico.handshake.suite import choose
    from pqpico.simulator.target import Simulator

    suite = choose(catalog.load(scheme_dir or ()), kem, sig, aead)
    model = o.timing_model(multiplier, flash_wait_states)
    timing = Timing(cache == o.CacheState.warm, o.timeout_seconds(timeout))
    planned = Handshake(suite, seed, message_bytes := o.message_bytes(msg_bytes))

    images = measuring.build_images(suite, settings)
    with Simulator(model) as simulator:
        sides = [side for side in SIDES if role in (side, Roles.both)]
        roles = {side: measuring.play_role(planned, side, simulator, images, timing) for side in sides}

    if as_json:
        parts = {
            part: {"scheme": image.record.scheme, "impl": image.record.impl, "image": image.record.name}
            | {"oracle": planned.host.oracles[part].name}
            for part, image in images.items()
        }
        about = {
            "source": "simulated",
            "projection": model.is_projection,
            "clock_mhz": settings.clock_mhz,
            "seed": seed,
        }
        output.print_json(
            about | {"msg_bytes": message_bytes} | parts | {side: asdict(result) for side, result in roles.items()}
        )
        return
    print(
        f"{suite['kem']} + {suite['sig']} + {suite['aead']}, a {message_bytes:,}-byte message, "
        f"{'projected' if model.is_projection else 'simulated'} at {settings.clock_mhz} MHz, {cache} cache"
    )
    for side, result in roles.items():
        _print_role(side, result)
    print("\nThe protocol is no standard, and has no certificates or headers. See docs/handshake.md.")


def _print_role(side: str, role: "Role") -> None:
    from pqpico.links import TITLES

    problem = f", {role.status.replace('_', ' ')}: {role.reason}." if role.reason else ""
    print(f"\nThe chip as the {side}{problem}")
    if not (role.ram and role.sent and role.received):
        return
    rows = (
        [f"{step.scheme}:{step.impl}", step.operation]
        + [output.number(figure) for figure in (step.cycles, step.stack_bytes, step.heap_bytes, step.buffer_bytes)]
        for step in role.steps
    )
    output.print_table(Table(["Scheme", "Operation", "Cycles", "Stack", "Heap", "Buffers"], 2, list(rows)))
    ram = role.ram
    print(f"Time: {role.cycles:,} cycles, {role.time_ms:,.1f} ms")
    print(
        f"Peak RAM: {ram.peak_bytes:,} bytes, in {ram.step} (stack {ram.stack_bytes:,}, heap {ram.heap_bytes:,}, "
        f"static {ram.static_bytes:,}, keys and buffers {ram.buffer_bytes:,})"
    )
    print(f"Flash: {role.flash_bytes:,} bytes")
    for verb, traffic in (("Sent", role.sent), ("Received", role.received)):
        counts = ", ".join(f"{TITLES[link]} {count:,}" for link, count in traffic.frames.items())
        print(f"{verb}: {traffic.bytes:,} bytes; frames: {counts}")
