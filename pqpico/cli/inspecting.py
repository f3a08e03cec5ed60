"""`profile` and `ct`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from pqpico import catalog, limits
from pqpico.cli import inspection_output as shown
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.cli.simulating import longest_message
from pqpico.errors import CheckError, InputError, suggestion
from pqpico.images.settings import BuildSettings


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
    msg_bytes: Annotated[str | None, Option(metavar="SIZE", help="The length of the message.")] = None,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Show where the cycles of one call go."""
    from pqpico.calls import scope
    from pqpico.inspection.subject import Subject
    from pqpico.runs.profile import Profile
    from pqpico.runs.record import Campaign
    from pqpico.simulator.target import Simulator

    available = catalog.load(scheme_dir or ())
    implementation = catalog.select_one(available, selector)
    operation = implementation.scheme.operation(operation_name)
    campaign = Campaign(operations=(operation.name,), runs=run, cache=cache.value, timeout_s=o.timeout_seconds(timeout))
    if msg_bytes is not None:
        campaign = campaign.model_copy(update={"msg_bytes": o.message_bytes(msg_bytes), "names_msg_bytes": True})
    scope.with_work([implementation], campaign)
    settings = settings.for_message(longest_message(campaign))
    budget_bytes = shown.budget_bytes(sram_budget)
    files = shown.Files(html, callgrind, speedscope, save)
    is_file = against is not None and (Path(against).exists() or against.endswith(".json"))
    old = Profile.read(Path(against)) if against and is_file else None
    rival = catalog.select_one(available, against) if against and not is_file else None

    with Simulator(o.timing_model(multiplier, flash_wait_states)) as simulator:

        def profiled(item: catalog.Implementation, settings: BuildSettings) -> Profile:
            subject = Subject(simulator, item, settings, declarations or ())
            case = subject.last_case(item.scheme.operation(operation.name), campaign, seed)
            return subject.profile(case, campaign, budget_bytes)

        result = profiled(implementation, settings)
        old = profiled(rival, settings) if rival else old
        moved = None
        if try_sram and result.sram_candidates:
            names = (*settings.sram_functions, *(item.function for item in result.sram_candidates))
            moved = profiled(implementation, settings.model_copy(update={"sram_functions": names}))

    files.write(result, old)
    if as_json:
        output.print_json(shown.profile_json(result, old) | ({"cycles_in_sram": moved.cycles} if moved else {}))
        return
    shown.print_profile(result, old, top, annotate or ())
    if moved:
        change = moved.cycles - result.cycles
        print(
            f"\nWith --sram-functions {','.join(names)}: {moved.cycles:,} cycles, "
            f"a change of {change:+,} ({change / result.cycles:+.2%})."
        )
    elif try_sram:
        print("\nNo function is worth moving to SRAM.")


@o.builds()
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
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Find the branches and addresses that depend on a secret. Exit 1 if there are any."""
    from pqpico.inspection import constant_time
    from pqpico.inspection.subject import Subject
    from pqpico.simulator.target import Simulator

    implementations = catalog.select(catalog.load(scheme_dir or ()), selectors)
    known = [name for item in implementations for name in item.scheme.operations]
    wanted = [name.lower().replace("-", "_") for name in operations or known]
    if unknown := [name for name in wanted if name not in known]:
        raise InputError(f"No chosen scheme has an operation {unknown[0]!r}. {suggestion(unknown[0], known)}")
    effort = constant_time.Effort(runs=runs, secrets=secrets, seed=seed)

    verdicts = []
    with Simulator() as simulator:
        for implementation in implementations:
            chosen = [item for item in implementation.scheme.operations.values() if item.name in wanted]
            subject = Subject(simulator, implementation, settings, declarations or ()) if chosen else None
            for operation in chosen:
                assert subject is not None
                if not constant_time.secret_inputs(subject, operation):
                    output.say(f"{implementation} {operation.name} has no secret input.")
                    continue
                output.say(f"Checking {implementation} {operation.name}")
                verdicts.append(constant_time.check(subject, operation, effort))
                if not as_json:
                    shown.print_verdict(verdicts[-1])
    if not verdicts:
        raise InputError("No chosen operation has a secret input, so there is nothing to check.")

    failed = [f"{item.scheme}:{item.impl} {item.operation}" for item in verdicts if not item.passed]
    if as_json:
        checks = [item.model_dump(mode="json") for item in verdicts]
        output.print_json({"source": "simulated", "passed": not failed, "checks": checks})
    if failed:
        raise CheckError(
            f"Something depends on a secret in: {', '.join(failed)}.\n"
            "What a scheme makes public by design is declared in its inspect.toml: see docs/constant-time.md."
        )
