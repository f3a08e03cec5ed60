"""Sets up the replay of a simulated run on a board: the same images, the same inputs."""

import logging
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pqpico import __version__
from pqpico.calls import probing
from pqpico.campaign.job import TargetSpec
from pqpico.catalog import selection
from pqpico.errors import CheckError, InputError
from pqpico.hw_validation import stand_ins
from pqpico.hw_validation.bench import Bench, Wiring
from pqpico.hw_validation.board import Board
from pqpico.hw_validation.rig import Rig
from pqpico.images.image import Image, together
from pqpico.runs.cases import Case
from pqpico.runs.folder import RUNS, Run, now
from pqpico.runs.record import BoardRecord, RunRecord
from pqpico.timing import TimingModel

log = logging.getLogger(__name__)

_ROM_NAMES = {1: "B0", 2: "B1", 3: "B2"}  # by byte 0x13 of the ROM (datasheet 2.8.3)


def newest_simulated(pico_board: str | None = None) -> Run | None:
    """Among those for that board, if one is named."""
    for folder in sorted(RUNS.glob("*-simulated"), reverse=True):
        try:
            run = Run.open(folder)
        except InputError:
            continue
        is_replayable = run.record.complete and run.record.images and not run.record.is_projection
        if is_replayable and pico_board in (None, run.record.images[0].settings.pico_board):
            return run
    return None


def check_built_for(run: Run, pico_board: str) -> None:
    if other := next((item for item in run.record.images if item.settings.pico_board != pico_board), None):
        raise InputError(
            f"{run.path} was built for the board {other.settings.pico_board}, and a replay never changes an image. "
            f"Simulate for yours first: pqpico sim --pico-board {pico_board}"
        )


def check_replayable(run: Run) -> None:
    record = run.record
    if record.source != "simulated" or record.is_projection:
        raise InputError(
            f"{run.path} is {'a projection' if record.is_projection else record.source}. "
            "Only a simulated Pico's run can be replayed."
        )
    if record.imported_rows is not None:
        raise InputError(f"{run.path} was saved by `pqpico exec`, so it has no image or input to replay.")
    if not record.complete:
        raise InputError(f"{run.path} is incomplete. Finish it first: pqpico sim --resume --out {run.path}")


def check_resumable(begun: Run, simulated: Run, selectors: Sequence[str]) -> None:
    """A run carries on with the images and the inputs that it began with."""
    ours, theirs = begun.record, simulated.record
    offered = [image.record for image in _select(simulated, selectors)]
    if (ours.seed, ours.campaign) != (theirs.seed, theirs.campaign) or not (
        ours.images == offered if selectors else all(image in offered for image in ours.images)
    ):
        raise InputError(
            f"{begun.path} began as a replay of {', '.join(map(str, ours.images))} from {ours.replay_of}. "
            "Resume it with those, or choose another --out."
        )


def check_same_board(begun: Run, found: BoardRecord, is_hardware: bool) -> None:
    before = begun.record.board
    assert before is not None
    if before.serial != found.serial or is_hardware != (begun.record.source == "hardware"):
        raise InputError(
            f"{begun.path} is a {begun.record.source} run on the board {before.serial}, and this is "
            f"{'board' if is_hardware else 'stand-in'} {found.serial}. One run never mixes two."
        )


def chosen_images(run: Run, selectors: Sequence[str]) -> list[Image]:
    """Each is checked against its hash, and its inputs are read, before any board is touched."""
    images = _select(run, selectors)
    for image in [*images, probe_image(run)]:
        image.check()
    for scheme in {image.record.scheme for image in images}:
        deque(run.stored_cases(scheme), maxlen=0)
    return images


def _select(run: Run, selectors: Sequence[str]) -> list[Image]:
    if not run.record.images:
        raise InputError(f"{run.path} has no image to replay, since nothing in it fits the chip.")
    chosen = selection.choose_all(selectors, [(image.scheme, image.impl) for image in run.record.images])
    return [image for image in run.images() if (image.record.scheme, image.record.impl) in chosen]


def probe_image(run: Run) -> Image:
    if run.record.probes is None:
        raise InputError(f"{run.path} has no image of the timing probes.")
    return Image(run.record.probes, run.path / "images")


def open_rig(stand_in: str | None, model: dict[str, Any], wiring: dict[str, Any], sockets: Sequence[str] = ()) -> Rig:
    if stand_in == "renode-usb":
        return stand_ins.RenodeUsb(Wiring(**wiring), sockets)
    if stand_in == "rp2040js":
        return stand_ins.Rp2040js()
    return stand_ins.Renode(TimingModel(**model)) if stand_in else Bench(Wiring(**wiring))


def open_board(run: Run, **options: Any) -> Board:
    return Board(open_rig(**options))


def survey(
    run: Run, stand_in: str | None, model: TimingModel, wiring: Wiring, sockets: Sequence[str] = ()
) -> tuple[BoardRecord, TargetSpec]:
    """Flashes the probes, asks the chip what it is, and runs them. Also returns how to reach it from now on.

    `sockets` are the modelled USB ports of the stand-in renode-usb."""
    options: dict[str, Any] = {"stand_in": stand_in, "model": model.model_dump(), "wiring": wiring.model_dump()}
    options["sockets"] = list(sockets)
    log.info("Flashing the timing probes")
    with open_board(run, **options) as board:
        board.load(probe_image(run))
        identity = board.verified_identity()
        readings, repeated = probing.run_probes(board), probing.run_silicon_suite(board)
        serial = identity.serial.hex().upper()
        if isinstance(board.rig, Bench):
            wiring = board.rig.wiring.model_copy(update={"is_surveyed": True, "flash_id": serial})
            options["wiring"] = wiring.model_dump()
    if wiring.serial not in (None, serial):
        raise CheckError(f"USB says that the board is {wiring.serial}, and its flash chip says {serial}.")
    record = BoardRecord(
        connection=stand_in or wiring.port or "USB",
        serial=serial,
        chip_id=f"{identity.chip_id:#010x}",
        chip_revision=identity.chip_id >> 28,
        boot_rom=_ROM_NAMES.get(identity.rom_version, f"version {identity.rom_version}"),
        flash_jedec_id=f"{identity.flash_jedec_id:#08x}",
        counted_clock_khz=identity.counted_clock_khz or None,
        probes=readings,
        silicon=repeated,
    )
    return record, TargetSpec(factory=f"{__name__}:open_board", options=options)


def create_run(simulated: Run, images: Sequence[Image], board: BoardRecord, is_hardware: bool, out: Path | None) -> Run:
    theirs = simulated.record
    cycles: dict[str, int] = {}
    for sample in simulated.samples():
        cycles[sample.input_sha256] = max(cycles.get(sample.input_sha256, 0), sample.cycles or 0)

    def with_cycles(case: Case) -> Case:
        return case.model_copy(update={"simulated_cycles": cycles.get(case.input_sha256) or None})

    names = dict.fromkeys(image.record.scheme for image in images)
    record = RunRecord(
        source="hardware" if is_hardware else "stand-in",
        created=now(),
        clock_mhz=theirs.clock_mhz,
        seed=theirs.seed,
        campaign=theirs.campaign,
        images=[image.record for image in images],
        probes=theirs.probes,
        schemes={name: theirs.schemes[name] for name in names},
        tools={"pqpico": __version__} | together(image.record.tools for image in images),
        sources=together(image.record.sources for image in images),
        commit=theirs.commit,
        board=board,
        does_not_fit=[
            misfit
            for misfit in theirs.does_not_fit
            if misfit.basis in ("stated", "heap") and any(image.record.name == misfit.image for image in images)
        ],
        replay_of=str(simulated.path.resolve()),
    )
    cases = {name: map(with_cycles, simulated.stored_cases(name)) for name in names}
    return Run.create(out, record, [*images, probe_image(simulated)], cases)
