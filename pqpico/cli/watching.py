"""`watch`."""

import json
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from typing import Annotated

from typer import Argument, Option

import pqpico
from pqpico import limits
from pqpico.cli import options as o
from pqpico.cli import output


@o.builds()
def watch(
    selector: Annotated[str, Argument(metavar="SEL", help="One kernel or implementation.")],
    operations: Annotated[
        list[str] | None, Option("--operation", metavar="OP", help="Only this operation; may be repeated.")
    ] = None,
    runs: Annotated[
        int, Option(metavar="N", callback=o.within(limits.RUNS), help="Timed calls of each operation in a try.")
    ] = 1,
    tries: Annotated[
        int | None,
        Option(metavar="N", callback=o.within(limits.RUNS), help="Stop after this many; exit 1 if the last failed."),
    ] = None,
    seed: o.Seed = 0,
    msg_bytes: o.MessageBytes = None,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    build: o.Build = o.NO_OPTIONS,
    scheme_dir: o.SchemeDirs = None,
    as_json: Annotated[bool, Option("--json", help="Print each try as one line of JSON.")] = False,
) -> None:
    """Check and time your code again each time that you save it, until Ctrl-C."""
    watching = pqpico.watch(
        selector,
        operation=operations,
        runs=runs,
        tries=tries,
        seed=seed,
        msg_bytes=msg_bytes,
        cache=cache,
        timeout=timeout,
        multiplier=multiplier,
        flash_wait_states=flash_wait_states,
        scheme_dir=scheme_dir,
        **build,
    )
    with closing(watching):
        for made in watching:
            print(_as_json(made) if as_json else "\n".join(_lines(made)), flush=True)
            if made.number == 1 and tries != 1:
                output.say(f"Watching the files of {made.scheme}:{made.impl}. Ctrl-C stops.")
    if not made.passed:
        raise pqpico.CheckError("The last try failed.")


def _as_json(made: "pqpico.Try") -> str:
    lists = {"changed": list(map(str, made.changed)), "operations": [item._asdict() for item in made.operations]}
    return json.dumps({"source": "simulated", "passed": made.passed, **asdict(made), **lists})


def _lines(made: "pqpico.Try") -> Iterator[str]:
    saved = f", after {', '.join(path.name for path in made.changed)}" if made.changed else ""
    outcome = f"right answers, {made.flash_bytes:,} bytes of flash" if made.passed else "FAILED"
    yield f"Try {made.number}{saved}: {outcome} ({made.seconds:.1f} s)"
    if made.error:
        yield from (f"  {line}" for line in made.error.splitlines())
    for item in made.operations:
        figures = [f"{item.cycles:,} {'projected' if made.projection else 'simulated'} cycles"]
        if (change := item.change_cycles) is not None:
            figures += [f"{change:+,} ({change / (item.cycles - change):+.2%})" if change else "no change"]
            figures += [f"best {item.best_cycles:,}" if item.best_cycles < item.cycles else "the best so far"]
        length = "" if item.msg_bytes is None else f" of {item.msg_bytes:,} bytes"
        yield f"  {item.operation}{length}: {', '.join(figures)}; {item.stack_bytes:,} bytes of stack"
