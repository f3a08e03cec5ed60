"""Sets up a simulated run: builds the images, plans the calls, and records where everything came from."""

import functools
import logging
import platform
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import metadata
from pathlib import Path

from pqpico import __version__, probes, resources, tools
from pqpico.build.builder import build
from pqpico.build.image import Image
from pqpico.build.settings import BuildSettings
from pqpico.campaign.job import TargetSpec
from pqpico.campaign.plan import Planner
from pqpico.campaign.round_trip import judge_for
from pqpico.campaign.scope import with_work
from pqpico.catalog import Implementation, Scheme
from pqpico.runs.cases import Case
from pqpico.runs.folder import Run, now
from pqpico.runs.record import Campaign, RunRecord
from pqpico.simulator import platform as rp2040
from pqpico.simulator import timing
from pqpico.simulator.target import Simulator
from pqpico.sources import pins, renode

__all__ = ["SIMULATOR", "create_run", "describe", "open_simulator", "with_work"]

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
) -> RunRecord:
    simulator = renode.locate()
    rp2040.prepare(simulator)
    rom = pins.BOOT_ROM.locate()
    packages = ("cryptography", "dilithium-py", "kyber-py", "pycryptodome", "robotframework")
    return RunRecord(
        source="simulated",
        created=now(),
        clock_mhz=images[0].record.settings.clock_mhz,
        seed=seed,
        campaign=campaign,
        images=[image.record for image in images],
        schemes={item.scheme.name: item.scheme for item in implementations},
        tools={
            "pqpico": __version__,
            "python": platform.python_version(),
            "renode": simulator.version(),
            "boot-rom": rom.version,
        }
        | {name: version for image in images for name, version in image.record.tools.items()}
        | {name: metadata.version(name) for name in packages},
        sources={"boot-rom": rom.sha256}
        | {name: digest for image in images for name, digest in image.record.sources.items()},
        commit=_commit(),
        timing_model=model,
        timing_rules=timing.rules_digest(),
    )


def create_run(
    implementations: Sequence[Implementation],
    settings: BuildSettings,
    campaign: Campaign,
    seed: int,
    model: timing.TimingModel,
    out: Path | None,
) -> Run:
    schemes = {item.scheme.name: item.scheme for item in implementations}
    images, probe_image = build(implementations, settings), probes.build_image(settings.clock_mhz)
    log.info("Working out the inputs and the expected answers")
    first = {image.record.scheme: image for image in reversed(images)}
    cases = {name: _plan(scheme, campaign, seed, first[name]) for name, scheme in schemes.items()}
    record = describe(implementations, images, campaign, seed, model)
    record.probes = probe_image.record
    return Run.create(out, record, [*images, probe_image], cases)


def _plan(scheme: Scheme, campaign: Campaign, seed: int, image: Image) -> list[Case]:
    """A scheme with no oracle has its inputs made by its first image."""
    with ExitStack() as stack:

        @functools.cache
        def chip() -> Simulator:
            simulator = stack.enter_context(Simulator())
            simulator.load(image)
            return simulator

        return Planner(scheme, campaign, seed, judge_for(scheme, chip, campaign.timeout_s)).cases()


def _commit() -> str | None:
    if resources.CHECKOUT is None or not (resources.CHECKOUT / ".git").exists():
        return None
    try:
        return tools.run(
            "git", "-C", resources.CHECKOUT, "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"
        ).strip()
    except tools.ToolError:
        return None
