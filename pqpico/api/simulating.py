"""Campaigns in the simulator: whole, in shards, or over many builds."""

import itertools
import logging
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from pqpico import catalog, limits, tools
from pqpico.api import arguments, settings
from pqpico.api.arguments import AnyPath, Paths, Texts
from pqpico.api.campaigning import Progress, RunResult, carry_out
from pqpico.api.failures import our_errors
from pqpico.api.listing import available
from pqpico.api.settings import BuildOptions, FixedBuildOptions, build_settings
from pqpico.calls import scope
from pqpico.campaign import estimating, merging, simulation
from pqpico.campaign.messages import read_messages
from pqpico.catalog.model import CAMPAIGNS
from pqpico.errors import InputError
from pqpico.runs.folder import Run, check_free
from pqpico.runs.record import DEFAULT_MSG_BYTES, Campaign

log = logging.getLogger(__name__)


@our_errors()
def simulate(
    selectors: Texts = None,
    *,
    campaign: str | None = None,
    operation: Texts = None,
    runs: int | None = None,
    seed: int | None = None,
    msg_bytes: int | str | None = None,
    messages: AnyPath | None = None,
    cache: str | None = None,
    timeout: float | str | None = None,
    multiplier: int | None = None,
    flash_wait_states: int | None = None,
    board: AnyPath | None = None,
    shard: str | tuple[int, int] | None = None,
    scheme_dir: Paths = None,
    jobs: int | None = None,
    out: AnyPath | None = None,
    resume: bool = False,
    keep_going: bool = False,
    progress: Progress | None = None,
    **build: Unpack[BuildOptions],
) -> RunResult:
    """Checks known answers and takes measurements in the simulator. Writes a run folder and its report.

    By default the campaign is "quick", the seed 0, the cache "warm" and the multiplier 1.
    `resume` finishes the run in `out`, or else the newest, as it was begun. If any keyword of the plan is given too,
    all of them must match that run's. With `keep_going`, an implementation that does not build, or whose inputs
    cannot be made, is among the result's failures and stops no other.
    """
    names, folders = arguments.texts("A selector", selectors), arguments.paths("--scheme-dir", scheme_dir)
    choices = (campaign, operation, runs, seed, msg_bytes, messages, cache, timeout)
    choices_of_chip = (multiplier, flash_wait_states, board)
    is_restated = bool(names or folders or build) or any(
        value is not None for value in (*choices, *choices_of_chip, shard)
    )

    built_with = build_settings(build)
    plan = plan_of(
        "quick" if campaign is None else campaign,
        operation,
        runs,
        msg_bytes,
        "warm" if cache is None else cache,
        timeout,
        messages,
    )
    built_with = built_with.for_message(scope.longest_message(plan))
    model = settings.timing_model(1 if multiplier is None else multiplier, flash_wait_states, board)
    seed, jobs = 0 if seed is None else settings.checked_seed(seed), _jobs(jobs)
    folder = arguments.optional_path("--out", out)
    chosen, part = scope.implementations(available(folders), names, plan), None
    if shard is not None:
        schemes = catalog.shared_schemes(chosen)  # every shard must plan the same inputs
        chosen = [replace(item, scheme=schemes[item.scheme.name]) for item in chosen]
        part, chosen = estimating.shard_of(chosen, plan, *_shard(shard))
    scope.check_size(chosen, plan)
    keep_going = arguments.flag("--keep-going", keep_going)

    if arguments.flag("--resume", resume) and (run := Run.to_resume(folder)):
        chosen = [item for item in chosen if str(item) not in run.record.not_run]
        images = simulation.build_all(chosen, [built_with], plan, keep_going, seed)[0] if is_restated else []
        asked = simulation.describe(chosen, images, plan, seed, model, built_with.clock_mhz) if is_restated else None
        simulation.check_resumable(run, asked)
    else:
        check_free(folder)
        log.info(estimating.announcement(chosen, plan, jobs))
        run = simulation.create_run(chosen, built_with, plan, seed, model, folder, jobs, part, keep_going)
    return carry_out(run, simulation.SIMULATOR, jobs, progress, "sim")


@our_errors()
def sweep(
    selectors: str | Iterable[str],
    *,
    opt: str | Iterable[str] = ("O2", "O3", "Os"),
    lto: bool | str | Iterable[bool | str] = (False, True),
    code: str | Iterable[str] = ("flash", "sram"),
    compiler: Paths = None,
    operation: Texts = None,
    runs: int | None = 1,
    seed: int = 0,
    msg_bytes: int | str | None = None,
    cache: str = "warm",
    timeout: float | str | None = None,
    scheme_dir: Paths = None,
    jobs: int | None = None,
    out: AnyPath | None = None,
    progress: Progress | None = None,
    **build: Unpack[FixedBuildOptions],
) -> RunResult:
    """Measures every combination of `compiler`, `opt`, `lto` and `code`, on the same inputs in one run."""
    fixed = build_settings(build)
    plan = plan_of("quick", operation, runs, msg_bytes, cache, timeout)
    fixed = fixed.for_message(scope.longest_message(plan))
    linkings = [{False: "off", True: "on"}[item] if isinstance(item, bool) else item for item in arguments.several(lto)]
    ways = itertools.product(
        settings.compiler_names(compiler),
        _one_or_both("--code", code, ("flash", "sram")),
        _one_or_both("--lto", linkings, ("off", "on")),
        [build_settings({"opt": level}).opt for level in ",".join(arguments.texts("--opt", opt)).split(",")],
    )
    builds = dict.fromkeys(
        fixed.model_copy(update={"code": place, "lto": linking == "on", "opt": level, "compiler": name})
        for name, place, linking, level in ways
    )
    chosen = scope.implementations(available(scheme_dir), arguments.some_texts("A selector", selectors), plan)
    seed, jobs, folder = settings.checked_seed(seed), _jobs(jobs), arguments.optional_path("--out", out)
    scope.check_size(chosen, plan, len(builds))
    check_free(folder)
    log.info(estimating.announcement(chosen, plan, jobs, len(builds)))
    run = simulation.create_run(chosen, list(builds), plan, seed, settings.timing_model(), folder, jobs)
    return carry_out(run, simulation.SIMULATOR, jobs, progress, "sim")


@our_errors()
def merge(shards: AnyPath | Iterable[AnyPath], *, out: AnyPath | None = None) -> RunResult:
    """Joins the run folders of all a campaign's shards into one run, and writes its report."""
    folders = arguments.paths("A shard", shards)
    if not folders:
        raise InputError("There is no shard to merge. Name the folder of each.")
    run = merging.merge(list(map(Run.open, folders)), arguments.optional_path("--out", out))
    return carry_out(run, simulation.SIMULATOR, 1, None, "sim")


def plan_of(
    campaign: str,
    operation: Texts,
    runs: int | None,
    msg_bytes: int | str | None,
    cache: str,
    timeout: float | str | None,
    messages: AnyPath | None = None,
) -> Campaign:
    if messages is not None and msg_bytes is not None:
        raise InputError("--messages sets the messages' lengths, so it takes no --msg-bytes.")
    return Campaign(
        name=arguments.choice("--campaign", campaign, CAMPAIGNS),
        operations=settings.operation_names(operation) or (() if messages is None else ("sign",)),
        runs=arguments.optional_whole("--runs", runs, limits.RUNS),
        msg_bytes=DEFAULT_MSG_BYTES if msg_bytes is None else settings.message_bytes(msg_bytes),
        names_msg_bytes=msg_bytes is not None,
        messages=() if messages is None else read_messages(arguments.path("--messages", messages)),
        cache=settings.cache_state(cache),
        timeout_s=settings.timeout_seconds(timeout),
    )


def _jobs(jobs: int | None) -> int:
    return arguments.optional_whole("--jobs", jobs, limits.JOBS) or tools.cores()


def _shard(shard: str | tuple[int, int]) -> tuple[int, int]:
    text = "/".join(map(str, arguments.several(shard)))
    match = re.fullmatch(r"\s*(\d{1,18})\s*/\s*(\d{1,18})\s*", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise InputError(f"--shard is {text!r}. Give I/N, with I from 1 to N, such as 2/4.")
    return int(match[1]), limits.SHARDS.check("The N of --shard", int(match[2]))


def _one_or_both(option: str, value: object, choices: Sequence[str]) -> list[str]:
    text = ",".join(arguments.texts(option, value))
    words = [word.strip().lower() for word in text.split(",")]
    if not set(words) <= set(choices):
        raise InputError(f"{option} is {text!r}. Give one or both of: {','.join(choices)}.")
    return words
