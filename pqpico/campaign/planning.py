"""Plans many schemes at once, since oracles in Python are slow."""

import functools
import multiprocessing
import signal
from collections.abc import Sequence
from contextlib import ExitStack

from pqpico.build.image import Image
from pqpico.campaign.plan import Planner
from pqpico.campaign.round_trip import judge_for
from pqpico.campaign.runner import ERRORS
from pqpico.catalog import Scheme
from pqpico.catalog.kernels import KernelScheme
from pqpico.errors import PqpicoError
from pqpico.runs.cases import Case
from pqpico.runs.record import Campaign
from pqpico.simulator.target import Simulator


def with_oracles(schemes: Sequence[Scheme], campaign: Campaign, seed: int, jobs: int) -> dict[str, list[Case]]:
    # A kernel's reference runs in a process of its own, which a pool's worker may not start.
    pooled = [(scheme, campaign, seed) for scheme in schemes if not isinstance(scheme, KernelScheme)]
    cases: dict[str, list[Case]] = {}
    if min(jobs, len(pooled)) > 1:
        # A spawned process would run the caller's script again.
        with multiprocessing.get_context("fork").Pool(min(jobs, len(pooled)), _leave_signals_to_parent) as pool:
            cases.update(pool.starmap(_plan, pooled, chunksize=1))
    return cases | dict(_plan(scheme, campaign, seed) for scheme in schemes if scheme.name not in cases)


def on_chip(scheme: Scheme, campaign: Campaign, seed: int, image: Image) -> list[Case]:
    """A scheme with no oracle has its inputs made by one of its images."""
    with ExitStack() as stack:

        @functools.cache
        def chip() -> Simulator:
            simulator = stack.enter_context(Simulator())
            simulator.load(image)
            return simulator

        return Planner(scheme, campaign, seed, judge_for(scheme, chip, campaign.timeout_s)).cases()


def _plan(scheme: Scheme, campaign: Campaign, seed: int) -> tuple[str, list[Case]]:
    try:
        return scheme.name, Planner(scheme, campaign, seed).cases()
    except PqpicoError as error:
        raise ERRORS[error.exit_code](str(error)) from None  # a subclass may not survive pickling


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
