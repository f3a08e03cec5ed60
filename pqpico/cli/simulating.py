"""`sim`."""

import re
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Option

from pqpico import catalog, limits, tools
from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import InputError
from pqpico.images.settings import BuildSettings
from pqpico.protocol.messages import MOST_SRAM_INPUT_BYTES

if TYPE_CHECKING:
    from pqpico.runs.record import Campaign, RunRecord

_NOT_PART_OF_THE_PLAN = {"out", "resume", "jobs", "as_json"}


class CampaignName(StrEnum):
    quick = "quick"
    paper = "paper"
    full = "full"


Operations = Annotated[list[str] | None, Option(metavar="OP", help="Only this operation; may be repeated.")]
Runs = Annotated[int | None, Option(metavar="N", callback=o.within(limits.RUNS), help="Timed calls of each operation.")]
MsgBytes = Annotated[
    str | None, Option(metavar="N", help="The length of the timed message.  [default: 128, or the family's own]")
]
Jobs = Annotated[
    int | None,
    Option(metavar="N", callback=o.within(limits.JOBS), help="Images at a time.  [default: the number of cores]"),
]


@o.builds()
def sim(
    context: Context,
    selectors: o.Selectors = None,
    campaign: Annotated[
        CampaignName,
        Option(help="quick: a few runs of the main schemes. paper: its schemes and its runs. full: everything."),
    ] = CampaignName.quick,
    operation: Operations = None,
    runs: Runs = None,
    seed: o.Seed = 0,
    msg_bytes: MsgBytes = None,
    cache: o.Cache = o.CacheState.warm,
    timeout: o.Timeout = None,
    jobs: Jobs = None,
    out: o.Out = None,
    resume: Annotated[bool, Option("--resume", help="Finish the run in --out, or else the newest.")] = False,
    multiplier: o.Multiplier = 1,
    flash_wait_states: o.FlashWaitStates = None,
    board: o.BoardProfile = None,
    settings: BuildSettings = o.DEFAULT_BUILD,
    scheme_dir: o.SchemeDirs = None,
    as_json: o.Json = False,
    *,
    shard: Annotated[str | None, Option(metavar="I/N", help="Only the Ith of N equal parts, for `merge`.")] = None,
    messages: Annotated[
        Path | None, Option(metavar="FILE", help="Sign each message of this list, deterministically.")
    ] = None,
) -> None:
    """Check known answers and take measurements in Renode, and write a report."""
    from pqpico.calls import scope
    from pqpico.campaign import estimating, simulation
    from pqpico.cli.campaigning import carry_out
    from pqpico.runs.folder import Run, check_free

    plan = campaign_of(campaign, operation, runs, msg_bytes, messages, cache, timeout)
    settings = settings.for_message(longest_message(plan))
    model, jobs = o.timing_model(multiplier, flash_wait_states, board), jobs or tools.cores()
    chosen, part = scope.implementations(catalog.load(scheme_dir or ()), selectors or (), plan), None
    if shard is not None:
        schemes = catalog.shared_schemes(chosen)  # every shard must plan the same inputs
        chosen = [replace(item, scheme=schemes[item.scheme.name]) for item in chosen]
        part, chosen = estimating.shard_of(chosen, plan, *_parse_shard(shard))

    scope.check_size(chosen, plan)

    if resume and (run := Run.to_resume(out)):
        restated = any(
            (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
            for name in context.params.keys() - _NOT_PART_OF_THE_PLAN
        )
        images = simulation.build_all(chosen, [settings], plan)[0] if restated else []
        asked = simulation.describe(chosen, images, plan, seed, model, settings.clock_mhz) if restated else None
        _check_resumable(run.path, run.record, asked)
    else:
        check_free(out)
        output.say(estimating.announcement(chosen, plan, jobs))
        run = simulation.create_run(chosen, settings, plan, seed, model, out, jobs, part)
    carry_out(run, simulation.SIMULATOR, jobs, as_json, "sim")


def campaign_of(
    name: CampaignName,
    operations: list[str] | None,
    runs: int | None,
    msg_bytes: str | None,
    messages: Path | None,
    cache: o.CacheState,
    timeout: str | None,
) -> "Campaign":
    from pqpico.campaign.messages import read_messages
    from pqpico.runs.record import DEFAULT_MSG_BYTES, Campaign

    if messages and msg_bytes:
        raise InputError("--messages sets the messages' lengths, so it takes no --msg-bytes.")
    operations = operations or (["sign"] if messages else [])
    return Campaign(
        name=name.value,
        operations=tuple(item.strip().lower().replace("-", "_") for items in operations for item in items.split(",")),
        runs=runs,
        msg_bytes=DEFAULT_MSG_BYTES if msg_bytes is None else o.message_bytes(msg_bytes),
        names_msg_bytes=msg_bytes is not None,
        messages=read_messages(messages) if messages else (),
        cache=cache.value,
        timeout_s=o.timeout_seconds(timeout),
    )


def longest_message(campaign: "Campaign") -> int:
    """Of those that go into SRAM. One in flash needs no room there, so it runs on the usual image."""
    lengths = (campaign.msg_bytes, *(len(message.encode()) for message in campaign.messages))
    return max((length for length in lengths if length <= MOST_SRAM_INPUT_BYTES), default=0)


def _parse_shard(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*(\d{1,18})\s*/\s*(\d{1,18})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard is {text!r}. Give I/N, with I from 1 to N, such as 2/4.")
    return int(match[1]), limits.SHARDS.check("The N of --shard", int(match[2]))


def _check_resumable(path: Path, stored: "RunRecord", asked: "RunRecord | None") -> None:
    from pqpico import timing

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
