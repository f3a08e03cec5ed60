"""Where the cycles of one call go."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from pqpico import catalog, limits, units
from pqpico.analysis.presenting import profile_exports, profile_page
from pqpico.api import arguments, settings
from pqpico.api.arguments import AnyPath, Paths
from pqpico.api.failures import our_errors
from pqpico.api.listing import available
from pqpico.api.settings import BuildOptions, build_settings
from pqpico.calls import scope
from pqpico.errors import InputError
from pqpico.files import save as save_files
from pqpico.images.settings import BuildSettings
from pqpico.inspection.subject import Only, Subject
from pqpico.runs.folder import Run
from pqpico.runs.profile import FOLDER, Profile
from pqpico.runs.record import DEFAULT_MSG_BYTES, Campaign
from pqpico.simulator.target import Simulator

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class ProfileResult:
    profile: Profile
    against: Profile | None = None
    """The profile that `against` named."""
    in_sram: Profile | None = None
    """With `try_sram`: the same call, with `sram_functions` in SRAM. None if no function is worth moving."""
    sram_functions: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<ProfileResult of {self.profile.title}: {self.profile.cycles:,} cycles>"


@our_errors()
def profile(
    selector: str,
    operation: str,
    *,
    html: AnyPath | None = None,
    callgrind: AnyPath | None = None,
    speedscope: AnyPath | None = None,
    save: AnyPath | None = None,
    against: AnyPath | Profile | None = None,
    try_sram: bool = False,
    sram_budget: int | str = "16K",
    declarations: Paths = None,
    seed: int = 0,
    run: int = 1,
    msg_bytes: int | str | None = None,
    cache: str = "warm",
    timeout: float | str | None = None,
    multiplier: int = 1,
    flash_wait_states: int | None = None,
    scheme_dir: Paths = None,
    **build: Unpack[BuildOptions],
) -> ProfileResult:
    """Profiles the call that `simulate` makes as this `run` of the operation, and checks its answer.

    `against` is an earlier profile, a file that `save` wrote, or the selector of another implementation.
    """
    built_with, implementations = build_settings(build), available(scheme_dir)
    implementation = catalog.select_one(implementations, arguments.text("The selector", selector))
    name = implementation.scheme.operation(arguments.text("The operation", operation)).name
    campaign = Campaign(
        operations=(name,),
        runs=arguments.whole("--run", run, limits.RUNS),
        cache=settings.cache_state(cache),
        timeout_s=settings.timeout_seconds(timeout),
        msg_bytes=DEFAULT_MSG_BYTES if msg_bytes is None else settings.message_bytes(msg_bytes),
        names_msg_bytes=msg_bytes is not None,
    )
    scope.with_work([implementation], campaign)
    built_with = built_with.for_message(scope.longest_message(campaign))
    budget_bytes, files = sram_budget_bytes(sram_budget), ProfileFiles(html, callgrind, speedscope, save)
    seed, try_sram = settings.checked_seed(seed), arguments.flag("--try-sram", try_sram)
    declared = arguments.paths("--declarations", declarations)
    if isinstance(against, str) and not (against.endswith(".json") or arguments.path("--against", against).exists()):
        old, rival = None, catalog.select_one(implementations, against)
    else:
        old, rival = saved_profile(against), None

    with Simulator(settings.timing_model(multiplier, flash_wait_states)) as simulator:

        def profiled(item: catalog.Implementation, built_with: BuildSettings) -> Profile:
            chosen = item.scheme.operation(name)
            subject = Subject(simulator, item, built_with, declared, Only(chosen.name, campaign, seed))
            case = subject.last_case(chosen, campaign, seed)
            return subject.profile(case, campaign, budget_bytes)

        made = profiled(implementation, built_with)
        old = profiled(rival, built_with) if rival else old
        result = ProfileResult(made, old)
        if try_sram and made.sram_candidates:
            moved = (*built_with.sram_functions, *(item.function for item in made.sram_candidates))
            in_sram = profiled(implementation, built_with.model_copy(update={"sram_functions": moved}))
            result = ProfileResult(made, old, in_sram, moved)
    files.write(made, old)
    return result


def sram_budget_bytes(sram_budget: int | str) -> int:
    return arguments.amount("--sram-budget", sram_budget, units.parse_bytes, limits.DEVICE_BYTES)


def saved_profile(against: AnyPath | Profile | None) -> Profile | None:
    if against is None or isinstance(against, Profile):
        return against
    return Profile.read(arguments.path("--against", against))


class ProfileFiles:
    """The files to write a profile to. The paths are checked here, so that a wrong one is refused before the work."""

    def __init__(
        self, html: AnyPath | None, callgrind: AnyPath | None, speedscope: AnyPath | None, save: AnyPath | None
    ) -> None:
        self._html = arguments.optional_path("--html", html)
        self._callgrind = arguments.optional_path("--callgrind", callgrind)
        self._speedscope = arguments.optional_path("--speedscope", speedscope)
        self._save = arguments.optional_path("--save", save)
        for path in filter(None, (self._html, self._callgrind, self._speedscope)):
            if path.is_dir():
                raise InputError(f"{path} is a folder. Name a file.")
        if self._save and self._save.is_dir():
            Run.open(self._save)

    def write(self, profile: Profile, old: Profile | None) -> None:
        files: list[tuple[Path | None, Callable[[], str]]] = [
            (self._html, lambda: profile_page.render(profile, old)),
            (self._callgrind, lambda: profile_exports.callgrind(profile)),
            (self._speedscope, lambda: profile_exports.speedscope(profile)),
            (self._saved_as(profile), profile.model_dump_json),
        ]
        contents = {path: render() for path, render in files if path is not None}
        save_files(contents)
        for path in contents:
            log.info("Wrote %s", path)

    def _saved_as(self, profile: Profile) -> Path | None:
        if self._save is None or not self._save.is_dir():
            return self._save
        if profile.image not in [image.name for image in Run.open(self._save).record.images]:
            raise InputError(
                f"{self._save} did not measure this image of {profile.title}. "
                "Give the build options of that run, or --save a file."
            )
        return self._save / FOLDER / f"{profile.image}-{profile.operation}.json"
