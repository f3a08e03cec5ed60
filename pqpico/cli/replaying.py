"""`hw` and `calibrate`."""

import shlex
import sys
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pqpico.cli import options as o
from pqpico.cli import output
from pqpico.errors import InputError

if TYPE_CHECKING:
    from pqpico.runs.folder import Run
    from pqpico.runs.record import BoardRecord


class StandIn(StrEnum):
    renode = "renode"
    rp2040js = "rp2040js"


def hw(
    run_path: Annotated[
        Path | None, Argument(metavar="[RUN]", help="A simulated run.  [default: the newest complete one]")
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="SEL", help="Only these schemes; may be repeated.")] = None,
    port: Annotated[str | None, Option(metavar="DEVICE|URL", help="A serial device or a pyserial URL.")] = None,
    flash_command: Annotated[
        str | None, Option(metavar="'CMD {uf2}'", help="Flashes and starts {uf2} or {elf}. No shell is used.")
    ] = None,
    real_board: Annotated[bool, Option("--real-board", help="Vouch that --port leads to a real RP2040.")] = False,
    stand_in: Annotated[StandIn | None, Option(help="Use an emulator in the place of a board.")] = None,
    board: o.BoardProfile = None,
    out: o.Out = None,
    resume: Annotated[bool, Option("--resume", help="Finish the run in --out, or else the newest.")] = False,
    as_json: o.Json = False,
) -> None:
    """Run a simulated run's images and inputs on a board, reconcile the two, and write a report."""
    from pqpico.campaign import replay
    from pqpico.cli.campaigning import carry_out
    from pqpico.hw_validation.bench import Wiring, find_board
    from pqpico.hw_validation.usb import Usb
    from pqpico.runs.folder import Run, check_free
    from pqpico.timing import TimingModel

    if stand_in and (port or flash_command or real_board):
        raise InputError("--stand-in is an emulator, so it takes no --port, --flash-command or --real-board.")
    if board and stand_in != StandIn.renode:
        raise InputError("--board sets the timing of --stand-in renode, and of nothing else here.")
    begun = Run.to_resume(out) if resume else None
    if begun is None:
        check_free(out)
    elif begun.record.board is None or begun.record.replay_of is None:
        raise InputError(f"{begun.path} was not made by `pqpico hw`.")
    named = run_path or (Path(begun.record.replay_of) if begun and begun.record.replay_of else None)
    simulated = Run.open(named) if named else replay.newest_simulated()
    if simulated:
        replay.check_replayable(simulated)
    if begun and simulated:
        replay.check_resumable(begun, simulated, only or ())

    serial = begun.record.board.serial if begun and begun.record.board else None
    wiring = (
        Wiring() if stand_in else find_board(Usb(), port, flash_command, _ask if sys.stdin.isatty() else None, serial)
    )
    simulated = simulated or _simulate(only or ())
    images = replay.chosen_images(simulated, only or ())
    model = o.timing_model(1, None, board) if board else simulated.record.timing_model or TimingModel.default()
    found, target = replay.survey(simulated, stand_in and stand_in.value, model, wiring)

    is_hardware = not stand_in and (wiring.is_identified_on_usb or real_board)
    if is_hardware and found.is_our_model:
        raise InputError("The chip on that port is pqpico's own model, and cannot count as a real board.")
    if not is_hardware and not stand_in:
        output.say(
            "What is on that port cannot be identified, so this run is marked stand-in. "
            "If it is a real RP2040, add --real-board."
        )
    if begun:
        _check_same_board(begun, found, is_hardware)
    run = begun or replay.create_run(simulated, images, found, is_hardware, out)
    again = [
        f"--{name} {shlex.quote(value)}"
        for name, value in (
            ("stand-in", stand_in and stand_in.value),
            ("port", port),
            ("flash-command", flash_command),
            ("board", board and str(board)),
        )
        if value
    ]
    carry_out(run, target, 1, as_json, " ".join(["hw", *again, *["--real-board"] * real_board]), simulated)


def _ask(boards: Sequence[object]) -> int:
    output.say(
        "There are several boards:\n" + "\n".join(f"  {number}. {board}" for number, board in enumerate(boards, 1))
    )
    while not 1 <= (number := typer.prompt("Which may be flashed", type=int, err=True)) <= len(boards):
        pass
    return int(number) - 1


def _simulate(selectors: Sequence[str]) -> "Run":
    from pqpico import catalog, tools
    from pqpico.calls import scope
    from pqpico.campaign import runner, simulation
    from pqpico.images.settings import BuildSettings
    from pqpico.runs.record import Campaign
    from pqpico.timing import TimingModel

    output.say("There is no simulated run to replay, so the quick campaign is simulated first.")
    chosen = scope.implementations(catalog.load(), selectors, Campaign())
    run = simulation.create_run(chosen, BuildSettings(), Campaign(), 0, TimingModel.default(), None, tools.cores())
    with output.progress("Simulating") as progress:
        runner.run_suites(run, simulation.SIMULATOR, tools.cores(), progress)
    return run


def _check_same_board(begun: "Run", found: "BoardRecord", is_hardware: bool) -> None:
    before = begun.record.board
    assert before is not None
    if before.serial != found.serial or is_hardware != (begun.record.source == "hardware"):
        raise InputError(
            f"{begun.path} is a {begun.record.source} run on the board {before.serial}, and this is "
            f"{'board' if is_hardware else 'stand-in'} {found.serial}. One run never mixes two."
        )


def calibrate(
    run_path: Annotated[Path, Argument(metavar="RUN", help="A run that `hw` made.")],
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: board.toml in the run's folder]")] = None,
    as_json: o.Json = False,
) -> None:
    """Fit the open timing parameters to a board's probes, and write a profile for `sim --board`."""
    from pqpico import probes
    from pqpico.analysis.judging import calibration
    from pqpico.cli.executing import print_verdicts
    from pqpico.files import read_text, write_atomically
    from pqpico.runs.folder import Run

    run = Run.open(run_path)
    model, path = calibration.fit(run), out or run.path / "board.toml"
    if path.exists() and "pqpico calibrate" not in read_text(path):
        raise InputError(f"{path} exists and is not a board profile, so it is left alone. Choose another --out.")
    write_atomically(path, calibration.profile(run, model))

    assert run.record.board is not None
    left = [verdict for verdict in probes.judge(run.record.board.probes, model) if verdict.outcome != "holds"]
    fitted = calibration.fitted_values(model)
    if as_json:
        output.print_json(
            fitted | {"source": run.record.source, "profile": str(path), "unexplained": list(map(asdict, left))}
        )
        return
    print(f"Fitted to a {run.record.source} run: " + ", ".join(f"{name} = {value}" for name, value in fitted.items()))
    if left:
        print("These probes do not fit even so:")
        print_verdicts(left)
    print(f"To test the fit: pqpico sim --board {path}, and reconcile that with {run.path}")
