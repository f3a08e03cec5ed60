"""`call`."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument

from pqpico import catalog, limits
from pqpico.catalog import Field, Operation, Scheme, Values
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import InputError, suggestion
from pqpico.files import decode_text, read_input
from pqpico.images.settings import BuildSettings
from pqpico.protocol.messages import MOST_COIN_BYTES, Request
from pqpico.runs.samples import DOES_NOT_FIT

if TYPE_CHECKING:
    from pqpico.runs.record import Misfit


@o.builds()
def call(
    selector: Annotated[
        str, Argument(metavar="SEL", help="A scheme; its reference unless an implementation is named.")
    ],
    operation_name: Annotated[str, Argument(metavar="OP")],
    assignments: Annotated[list[str] | None, Argument(metavar="[NAME=HEX|NAME=@FILE]...")] = None,
    seed: o.Seed = 0,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Run one operation in the simulator, on your own inputs."""
    from pqpico.build.builder import build_each
    from pqpico.build.linking import DoesNotFitError
    from pqpico.campaign.simulation import known_misfits
    from pqpico.faults import MisfitError
    from pqpico.runs.record import Campaign
    from pqpico.simulator.target import Simulator
    from pqpico.target import deadline_us

    implementation = catalog.select_one(catalog.load(scheme_dir or ()), selector)
    scheme = implementation.scheme
    too_big = operation_name.lower() in scheme.too_big
    operation = scheme.host_operations[operation_name.lower()] if too_big else scheme.operation(operation_name)
    inputs = read_inputs(scheme, operation, assignments or [], seed)
    msg_bytes = limits.MESSAGE_BYTES.check("The length of msg", len(inputs.get("msg", b"")))
    settings = settings.for_message(msg_bytes)
    model = o.timing_model(multiplier, flash_wait_states)
    warm = cache == o.CacheState.warm and not operation.is_slow
    deadline = deadline_us(operation, settings.clock_mhz, o.timeout_seconds(timeout), msg_bytes=msg_bytes)

    (image,) = build_each([implementation], settings)
    if isinstance(image, DoesNotFitError) and settings.stack_bytes:
        raise image
    if too_big or isinstance(image, DoesNotFitError):
        (misfit,) = known_misfits(implementation, settings, image, Campaign(operations=(operation.name,)))
        _print_misfit(misfit, as_json)
        return
    with Simulator(model) as simulator:
        simulator.load(image)
        try:
            request = Request.placed(operation, inputs, warm, deadline)
            result = simulator.call(request)
            simulator.confirm(request, result)
        except MisfitError as error:
            _print_misfit(error.misfit, as_json)
            return
    if (unused := len(inputs.get("coins", b"")) - result.coins_used) and not operation.generator:
        output.say(f"The last {unused} bytes of the coins were not used.")

    answer = {
        "status": result.status,
        "outputs": {name: value.hex() for name, value in result.outputs.items()},
    }
    figures = {
        name: getattr(result, name) for name in ("cycles", "stack_bytes", "heap_bytes", "xip_accesses", "xip_misses")
    }
    figures |= {
        name: asdict(result.witness)[name] if result.witness else None for name in ("instructions", "multiplies")
    }
    about = {
        "source": "simulated",
        "projection": model.is_projection,
        "cache": "warm" if warm else "cold",
        "image": image.record.name,
    }
    if as_json:
        output.print_json(answer | figures | about)
        return
    print(
        f"{implementation} {operation.name}, {'projected' if model.is_projection else 'simulated'}, "
        f"{about['cache']} cache"
    )
    print(f"status: {result.status} ({'rejected' if result.status else 'success'})")
    print("".join(f"{name}: {value.hex()}\n" for name, value in result.outputs.items()), end="")
    print("".join(f"{name}: {output.number(value)}\n" for name, value in figures.items()), end="")


def _print_misfit(misfit: "Misfit", as_json: bool) -> None:
    if as_json:
        figures = dict.fromkeys(("cycles", "instructions", "stack_bytes", "heap_bytes"))
        about = misfit.model_dump(include={"memory", "needed_bytes", "basis"})
        output.print_json({"status": DOES_NOT_FIT, "outputs": {}} | figures | about)
    else:
        print(f"status: {DOES_NOT_FIT}\n{misfit.sentence}")


def read_inputs(scheme: Scheme, operation: Operation, assignments: list[str], seed: int) -> Values:
    """Coins that are left out come from the seed, and a context that is left out is empty."""
    from pqpico.calls.plan import reader
    from pqpico.oracles import oracle_for

    values: Values = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"{assignment[:40]!r} is not of the form NAME=HEX or NAME=@FILE.")
        if (field := operation.input(name.strip().lower())) is None:
            hint = suggestion(name, (field.name for field in operation.inputs))
            raise InputError(f"{scheme.name} {operation.name} has no input {name!r}. {hint}")
        if field.name in values:
            raise InputError(f"{field.name} is given twice.")
        values[field.name] = (
            _from_file(field, Path(text[1:]).expanduser()) if text.startswith("@") else _from_hex(field.name, text)
        )

    for name in filter(operation.input, ("ctx", "ad")):
        values.setdefault(name, b"")
    if coins := operation.input("coins"):
        if "coins" not in values:
            draw = reader(seed, scheme.name, operation.name, "call", "coins")
            values["coins"] = oracle_for(scheme).coins(operation.name, draw) if scheme.oracle else draw(coins.min_bytes)
        if coins.max_bytes is None and len(values["coins"]) > max(coins.min_bytes, MOST_COIN_BYTES):
            raise InputError(
                f"{scheme.name} {operation.name} uses {coins.min_bytes} bytes of coins, not {len(values['coins']):,}."
            )
    scheme.check_inputs(operation, values)
    return values


def _from_hex(name: str, text: str) -> bytes:
    """Takes hex as tools print it: in either case, with 0x, spaces, line breaks, colons or commas."""
    padded = re.sub(r"(?i)\b0x([0-9a-f])\b", r"0\1", text)  # C drops a byte's leading zero
    if ("," in text or ":" in text) and re.search(r"(?i)\b[0-9a-f]\b", padded):
        raise InputError(f"{name} lists a byte with one digit. Write it with two, or after 0x.")
    digits = re.sub(r"(?i)\b0x|[\s:,]", "", padded)
    if stray := re.search(r"[^0-9a-fA-F]", digits):
        raise InputError(f"{name} is not hex: it has {stray[0]!r} after {stray.start()} digits.")
    if len(digits) % 2:
        raise InputError(f"{name} has an odd number of hex digits, {len(digits):,}.")
    return bytes.fromhex(digits)


def _from_file(field: Field, path: Path) -> bytes:
    """A message or a context is the file's bytes unless its name ends in .hex. Keys and the like are
    random bytes, which never read as hex by chance, so for those the content decides."""
    data = read_input(path)
    named_hex = path.suffix.lower() == ".hex"
    if field.name in ("msg", "ctx", "ad") and field.takes(len(data)) and not named_hex:
        return data
    text = decode_text(data)
    if named_hex or re.fullmatch(r"[\s0-9a-fA-FxX:,]{16,}", text):
        return _from_hex(f"{field.name}, in {path},", text)
    return data
