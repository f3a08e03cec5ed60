"""Sets up a simulated run: builds the images, plans the calls, and records where everything came from."""

import logging
import platform
from collections.abc import Iterable, Sequence
from importlib import metadata
from pathlib import Path

from pqpico import __version__, cache, resources, timing, tools
from pqpico.calls import probing, scope
from pqpico.calls.new_schemes import evidence_for
from pqpico.calls.round_trip import judge_name
from pqpico.calls.scope import with_work
from pqpico.campaign import planning
from pqpico.campaign.building import build_for_run, known_misfits
from pqpico.campaign.job import TargetSpec
from pqpico.catalog import Implementation, Scheme, shared_schemes
from pqpico.catalog.foreign import Unusable
from pqpico.errors import InputError
from pqpico.faults import CallError, MisfitError
from pqpico.images.image import Image, together
from pqpico.images.settings import BuildSettings
from pqpico.oracles.reference import HostError
from pqpico.runs.cases import Case
from pqpico.runs.folder import Run, now
from pqpico.runs.record import Campaign, Misfit, RunRecord, Shard
from pqpico.simulator import platform as rp2040
from pqpico.simulator.target import Simulator
from pqpico.sources import pins, renode

__all__ = ["SIMULATOR", "create_run", "describe", "known_misfits", "open_simulator", "with_work"]

log = logging.getLogger(__name__)

SIMULATOR = TargetSpec(factory=f"{__name__}:open_simulator")


def open_simulator(run: Run) -> Simulator:
    return Simulator(run.record.timing_model)


def describe(
    implementations: Sequence[Implementation],
    images: Sequence[Image],
    campaign: Campaign,
    seed: int,
    model: timing.TimingModel,
    clock_mhz: int | None = None,
) -> RunRecord:
    """The record of a new run. Without `clock_mhz`, the clock is that of the first image."""
    simulator = renode.locate()
    rp2040.prepare(simulator)
    rom = pins.BOOT_ROM.locate()
    packages = ("cryptography", "dilithium-py", "kyber-py", "pycryptodome", "robotframework")
    return RunRecord(
        source="simulated",
        created=now(),
        clock_mhz=clock_mhz or images[0].record.settings.clock_mhz,
        seed=seed,
        campaign=campaign,
        images=[image.record for image in images],
        schemes=shared_schemes(implementations),
        tools={
            "pqpico": __version__,
            "python": platform.python_version(),
            "renode": simulator.version(),
            "boot-rom": rom.version,
        }
        | together(image.record.tools for image in images)
        | {name: metadata.version(name) for name in packages},
        sources={"boot-rom": rom.sha256} | together(image.record.sources for image in images),
        commit=_commit(),
        timing_model=model,
        timing_rules=timing.rules_digest(),
    )


def check_resumable(run: Run, asked: RunRecord | None) -> None:
    """`asked` describes the run that the user's options would start, if the user gave any."""
    path, stored = run.path, run.record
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


def build_all(
    implementations: Sequence[Implementation],
    builds: Sequence[BuildSettings],
    campaign: Campaign,
    keep_going: bool = False,
    seed: int = 0,
) -> tuple[list[Image], list[Misfit]]:
    """Each implementation under each of the settings, and what is known not to fit before anything has run."""
    built = build_for_run(implementations, builds, campaign, keep_going, seed)
    return list(built.images.values()), built.misfits


def create_run(
    implementations: Sequence[Implementation],
    settings: BuildSettings | Sequence[BuildSettings],
    campaign: Campaign,
    seed: int,
    model: timing.TimingModel,
    out: Path | None,
    jobs: int = 1,
    shard: Shard | None = None,
    keep_going: bool = False,
) -> Run:
    """Several settings, all of one clock, make a sweep.

    With `keep_going`, an implementation that does not build, or whose inputs cannot be made, goes into `not_run`.
    """
    builds = [settings] if isinstance(settings, BuildSettings) else settings
    scope.check_size(implementations, campaign, len(builds))
    built = build_for_run(implementations, builds, campaign, keep_going, seed)
    images = list(built.images.values())
    implementations = [item for item in implementations if not isinstance(item, Unusable)]
    probe_image = probing.build_image(builds[0].clock_mhz, builds[0].pico_board)
    record = describe(implementations, images, campaign, seed, model, builds[0].clock_mhz)
    record.probes, record.does_not_fit, record.shard = probe_image.record, built.misfits, shard
    record.not_run = built.failures

    log.info("Working out the inputs and the expected answers")
    first = {image.record.scheme: image for image in reversed(images)}
    schemes = [scheme for name, scheme in shared_schemes(implementations).items() if name in first]
    cases: dict[str, Iterable[Case]] = {name: [] for name in record.schemes}
    with cache.scratch() as folder:
        cases |= planning.with_oracles([scheme for scheme in schemes if scheme.oracle], campaign, seed, jobs, folder)
        for scheme in (scheme for scheme in schemes if not scheme.oracle):
            own = [item for item in implementations if item.scheme.name == scheme.name]
            try:
                cases[scheme.name] = _plan_without_oracle(record, scheme, own, first[scheme.name], folder)
            except (CallError, InputError) as error:
                if not keep_going:
                    raise
                _give_up(record, scheme.name, f"The inputs of {scheme.name} could not be made. {error}")
        images = [image for image in images if image.record in record.images]
        return Run.create(out, record, [*images, probe_image], cases)


def _plan_without_oracle(
    record: RunRecord, scheme: Scheme, implementations: Sequence[Implementation], image: Image, folder: Path
) -> Iterable[Case]:
    """The inputs come from a host build of the scheme's reference, or failing that from the image."""
    campaign, seed = record.campaign or Campaign(), record.seed or 0
    evidence, cases = evidence_for(scheme, implementations), None
    if evidence.host:
        try:
            cases = planning.on_host(scheme, campaign, seed, evidence.host, folder)
            record.schemes[scheme.name] = scheme = scheme.model_copy(update={"checked_by": evidence.host.name})
        except HostError as error:
            evidence = evidence.without_host(scheme, error)
    record.warnings += filter(None, [evidence.warning])
    if not evidence.known:
        record.warnings.append(f"{scheme.name} had no known answers. Its outputs were judged by {judge_name(scheme)}.")
    if cases is not None:
        return cases
    if image.record.operations:
        raise evidence.refusal_of_pieces()
    try:
        return planning.on_chip(scheme, campaign, seed, image, folder, evidence.known)
    except MisfitError as error:
        record.does_not_fit.append(error.misfit)
        return []


def _give_up(record: RunRecord, scheme: str, problem: str) -> None:
    """Takes a scheme whose inputs could not be made out of the run."""
    record.not_run |= {str(image): problem for image in record.images if image.scheme == scheme}
    record.images = [image for image in record.images if image.scheme != scheme]
    record.does_not_fit = [misfit for misfit in record.does_not_fit if misfit.scheme != scheme or not misfit.image]


def _commit() -> str | None:
    if resources.CHECKOUT is None or not (resources.CHECKOUT / ".git").exists():
        return None
    try:
        return tools.run(
            "git", "-C", resources.CHECKOUT, "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"
        ).strip()
    except tools.ToolError:
        return None
