"""`call`."""

from typing import Annotated

from typer import Argument

import pqpico
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import InputError

_FIGURES = ("cycles", "stack_bytes", "heap_bytes", "xip_accesses", "xip_misses", "instructions", "multiplies")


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
    build: o.Build = o.NO_OPTIONS,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Run one operation in the simulator, on your own inputs."""
    try:
        result = pqpico.call(
            selector,
            operation_name,
            list(map(_name_and_value, assignments or ())),
            seed=seed,
            cache=cache,
            timeout=timeout,
            multiplier=multiplier,
            flash_wait_states=flash_wait_states,
            scheme_dir=scheme_dir,
            **build,
        )
    except pqpico.MisfitError as error:
        _print_misfit(error, as_json)
        return

    outputs = {name: value.hex() for name, value in result.outputs.items()}
    figures = {name: getattr(result, name) for name in _FIGURES}
    if as_json:
        about = {"source": "simulated", "projection": result.projection, "cache": result.cache, "image": result.image}
        output.print_json({"status": result.status, "outputs": outputs} | figures | about)
        return
    source = "projected" if result.projection else "simulated"
    print(f"{result.scheme}:{result.impl} {result.operation}, {source}, {result.cache} cache")
    print(f"status: {result.status} ({'rejected' if result.status else 'success'})")
    for name, digits in outputs.items():
        print(f"{name}: {digits}")
    for name, figure in figures.items():
        print(f"{name}: {output.number(figure)}")


def _name_and_value(assignment: str) -> tuple[str, str]:
    name, equals, value = assignment.partition("=")
    if not equals:
        raise InputError(f"{assignment[:40]!r} is not of the form NAME=HEX or NAME=@FILE.")
    return name, value


def _print_misfit(error: "pqpico.MisfitError", as_json: bool) -> None:
    if as_json:
        figures = dict.fromkeys(("cycles", "instructions", "stack_bytes", "heap_bytes"))
        about = error.misfit.model_dump(include={"memory", "needed_bytes", "basis"})
        output.print_json({"status": error.status, "outputs": {}} | figures | about)
    else:
        print(f"status: {error.status}\n{error}")
