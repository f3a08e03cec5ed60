"""`sim`."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from pqpico import catalog, tools, units
from pqpico.cli import options as o
from pqpico.errors import InputError

if TYPE_CHECKING:
    from pqpico.runs.record import RunRecord

_NOT_PART_OF_THE_PLAN = {"out", "resume", "jobs", "as_json"}


class CampaignName(StrEnum):
    quick = "quick"
    paper = "paper"
    full = "full"


def sim(
    context: Context,
    selectors: o.Selectors = None,
    campaign: Annotated[
        CampaignName, Option(help="quick: a few runs, without RSA keygen. paper: its 30, 100 and 5.")
    ] = CampaignName.quick,
    operation: Annotated[list[str] | None, Option(metavar="OP", help="Only this operation; may be repeated.")] = None,
    runs: Annotated[int | None, Option(metavar="N", min=1, help="Timed calls of each operation.")] = None,
    seed: o.Seed = 0,
    msg_bytes: Annotated[
        str | None, Option(metavar="N", help="The length of the timed message.  [default: 128, or the family's own]")
    ] = None,
    messages: Annotated[
        Path | None, Option(metavar="FILE", help="Sign each message of this list, deterministically.")
    ] = None,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    jobs: Annotated[
        int | None, Option(metavar="N", min=1, help="Images at a time.  [default: the number of cores]")
    ] = None,
    out: o.Out = None,
    resume: Annotated[bool, Option("--resume", help="Finish the run in --out, or else the newest.")] = False,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    board: o.BoardProfile = None,
    opt: o.Opt = "O3",
    lto: o.Lto = False,
    clock: o.Clock = 125,
    code: o.Code = o.CodePlace.flash,
    stack: o.Stack = None,
    cflags: o.Cflags = "",
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
) -> None:
    """Check known answers and take measurements in Renode, and write a report."""
    from pqpico.build.builder import build
    from pqpico.campaign import scope, simulation
    from pqpico.campaign.messages import read_messages
    from pqpico.cli.campaigning import carry_out
    from pqpico.runs.folder import Run, check_free
    from pqpico.runs.record import DEFAULT_MSG_BYTES, Campaign

    if messages and msg_bytes:
        raise InputError("--messages sets the messages' lengths, so it takes no --msg-bytes.")
    operation = operation or (["sign"] if messages else [])
    plan = Campaign(
        name=campaign.value,
        operations=tuple(name.strip().lower().replace("-", "_") for names in operation for name in names.split(",")),
        runs=runs,
        msg_bytes=DEFAULT_MSG_BYTES if msg_bytes is None else units.parse_bytes(msg_bytes),
        names_msg_bytes=msg_bytes is not None,
        messages=read_messages(messages) if messages else (),
        cache=cache.value,
        timeout_s=o.timeout_seconds(timeout),
    )
    longest = max([plan.msg_bytes, *(len(message.encode()) for message in plan.messages)])
    settings = o.build_settings(opt, lto, clock, code, stack, cflags, longest)
    model = o.timing_model(multiplier, flash_wait_states, board)
    chosen = scope.implementations(catalog.load(scheme_dir or ()), selectors or (), plan)

    if resume and (run := Run.to_resume(out)):
        restated = any(
            (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
            for name in context.params.keys() - _NOT_PART_OF_THE_PLAN
        )
        asked = simulation.describe(chosen, build(chosen, settings), plan, seed, model) if restated else None
        _check_resumable(run.path, run.record, asked)
    else:
        check_free(out)
        run = simulation.create_run(chosen, settings, plan, seed, model, out)
    carry_out(run, simulation.SIMULATOR, jobs or tools.cores(), as_json, "sim")


def _check_resumable(path: Path, stored: "RunRecord", asked: "RunRecord | None") -> None:
    from pqpico.simulator import timing

    if stored.source != "simulated":
        raise InputError(f"{path} is not a simulated run.")
    if not stored.complete and stored.timing_rules != timing.rules_digest():
        raise InputError(f"{path} was started with another version of the timing model. Start a new run.")
    differing = [
        name
        for name in ("campaign", "seed", "images", "timing_model")
        if asked and getattr(asked, name) != getattr(stored, name)
    ]
    if differing:
        raise InputError(
            f"These options differ from those that {path} was started with, in: "
            f"{', '.join(differing).replace('_', ' ')}. "
            "Give --resume alone to finish it as it was begun."
        )
