"""Plans many schemes at once, since oracles in Python are slow."""

import functools
import multiprocessing
import signal
from collections.abc import Iterable, Sequence
from pathlib import Path

from pqpico.calls.plan import Planner
from pqpico.calls.round_trip import RoundTrip
from pqpico.campaign.runner import ERRORS
from pqpico.catalog import Scheme
from pqpico.catalog.kernels import KernelScheme
from pqpico.errors import PqpicoError
from pqpico.images.image import Image
from pqpico.oracles.reference import HostReference
from pqpico.oracles.responses import Response
from pqpico.runs.cases import Case, Stored, write
from pqpico.runs.record import Campaign
from pqpico.simulator.target import Simulator, on_demand


def with_oracles(
    schemes: Sequence[Scheme], campaign: Campaign, seed: int, jobs: int, folder: Path | None = None
) -> dict[str, Iterable[Case]]:
    """Plans each scheme's cases. If a folder is given, they are stored there and not kept in memory."""
    # A kernel's reference runs in a process of its own, which a pool's worker may not start.
    pooled = [(scheme, campaign, seed, folder) for scheme in schemes if not isinstance(scheme, KernelScheme)]
    cases: dict[str, Iterable[Case]] = {}
    # The caller may itself be a pool's worker.
    if min(jobs, len(pooled)) > 1 and not multiprocessing.current_process().daemon:
        # Fork, because a spawned process would run the caller's script again.
        with multiprocessing.get_context("fork").Pool(min(jobs, len(pooled)), _leave_signals_to_parent) as pool:
            cases.update(pool.starmap(_plan, pooled, chunksize=1))
    return cases | dict(_plan(scheme, campaign, seed, folder) for scheme in schemes if scheme.name not in cases)


def on_host(scheme: Scheme, campaign: Campaign, seed: int, host: HostReference, folder: Path) -> Iterable[Case]:
    return _kept(Planner(scheme, campaign, seed, host), scheme, folder)


def on_chip(
    scheme: Scheme,
    campaign: Campaign,
    seed: int,
    image: Image,
    folder: Path | None = None,
    known: Sequence[Response] = (),
) -> Iterable[Case]:
    """A scheme with no oracle and no host build has its inputs made by one of its images."""
    with on_demand() as simulator:

        @functools.cache
        def chip() -> Simulator:
            simulator().load(image)
            return simulator()

        return _kept(
            Planner(scheme, campaign, seed, RoundTrip(scheme, chip, campaign.timeout_s, known)), scheme, folder
        )


def _plan(scheme: Scheme, campaign: Campaign, seed: int, folder: Path | None) -> tuple[str, Iterable[Case]]:
    try:
        return scheme.name, _kept(Planner(scheme, campaign, seed), scheme, folder)
    except PqpicoError as error:
        raise ERRORS[error.exit_code](str(error)) from None  # a subclass may not survive pickling


def _kept(planner: Planner, scheme: Scheme, folder: Path | None) -> Iterable[Case]:
    if folder is None:
        return planner.cases()
    write(path := folder / f"{scheme.name}.jsonl", planner.each_case())
    return Stored(path)


def _leave_signals_to_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
