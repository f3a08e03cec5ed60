"""`profile` and `ct`."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import pqpico
from pqpico import limits
from pqpico.cli import inspection_output as shown
from pqpico.cli import leak_output, output
from pqpico.cli import options as o


@o.builds()
def profile(
    selector: Annotated[
        str, Argument(metavar="SEL", help="A scheme; its reference unless an implementation is named.")
    ],
    operation_name: Annotated[str, Argument(metavar="OP")],
    top: shown.Top = shown.TOP_ROWS,
    annotate: shown.Annotate = None,
    html: shown.Html = None,
    callgrind: shown.Callgrind = None,
    speedscope: shown.Speedscope = None,
    save: shown.Save = None,
    against: Annotated[
        str | None, Option(metavar="FILE|SEL", help="Show the difference from a saved profile or an implementation.")
    ] = None,
    try_sram: Annotated[
        bool, Option("--try-sram", help="Move the proposed functions to SRAM, run again, and show the real gain.")
    ] = False,
    sram_budget: shown.SramBudget = shown.SRAM_BUDGET,
    declarations: shown.DeclarationFiles = None,
    seed: o.Seed = 0,
    run: Annotated[
        int, Option(metavar="N", callback=o.within(limits.RUNS), help="Take the inputs of this run of `sim`.")
    ] = 1,
    msg_bytes: o.MessageBytes = None,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    build: o.Build = o.NO_OPTIONS,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Show where the cycles of one call go."""
    result = pqpico.profile(
        selector,
        operation_name,
        html=html,
        callgrind=callgrind,
        speedscope=speedscope,
        save=save,
        against=against,
        try_sram=try_sram,
        sram_budget=sram_budget,
        declarations=declarations,
        seed=seed,
        run=run,
        msg_bytes=msg_bytes,
        cache=cache,
        timeout=timeout,
        multiplier=multiplier,
        flash_wait_states=flash_wait_states,
        scheme_dir=scheme_dir,
        **build,
    )
    made, moved = result.profile, result.in_sram
    if as_json:
        output.print_json(
            shown.profile_json(made, result.against) | ({"cycles_in_sram": moved.cycles} if moved else {})
        )
        return
    shown.print_profile(made, result.against, top, annotate or ())
    if moved:
        change = moved.cycles - made.cycles
        print(
            f"\nWith --sram-functions {','.join(result.sram_functions)}: {moved.cycles:,} cycles, "
            f"a change of {change:+,} ({change / made.cycles:+.2%})."
        )
    elif try_sram:
        print("\nNo function is worth moving to SRAM.")


@o.builds("compiler")
def ct(
    selectors: Annotated[list[str], Argument(metavar="SEL...", help="ml-kem-768:clean, or a glob such as 'ml-dsa-*'.")],
    operations: Annotated[
        list[str] | None, Option("--operation", metavar="OP", help="Only this operation; may be repeated.")
    ] = None,
    runs: Annotated[
        int | None,
        Option(
            metavar="N",
            callback=o.within(limits.INSPECTED_CALLS),
            help="Calls in which secrets are followed.  [default: 2; 1 if slow]",
        ),
    ] = None,
    secrets: Annotated[
        int | None,
        Option(
            metavar="N",
            callback=o.within(limits.SECRETS),
            help="Secrets to time; 0 for none.  [default: 16; 3 if slow]",
        ),
    ] = None,
    declarations: shown.DeclarationFiles = None,
    seed: o.Seed = 0,
    compilers: o.Compilers = None,
    build: o.Build = o.NO_OPTIONS,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
    causes: leak_output.Causes = None,
    accept: Annotated[
        Path | None, Option(metavar="FILE", help="Record the findings there as accepted: all, or those of --cause.")
    ] = None,
    reason: Annotated[str | None, Option(metavar="TEXT", help="Why they are accepted.")] = None,
) -> None:
    """Find the branches and addresses that depend on a secret. Exit 1 if there are any."""
    show = partial(leak_output.print_verdict, names_compiler=bool(compilers), in_full=causes or ())
    result = pqpico.check_constant_time(
        selectors,
        operation=operations,
        runs=runs,
        secrets=secrets,
        declarations=declarations,
        seed=seed,
        scheme_dir=scheme_dir,
        compiler=compilers,
        accept=accept,
        reason=reason,
        cause=causes,
        on_check=None if as_json else show,
        **build,
    )
    if as_json:
        checks = [item.model_dump(mode="json") for item in result.checks]
        output.print_json({"source": "simulated", "passed": result.passed, "checks": checks})
    result.check()
