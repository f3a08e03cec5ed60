"""`hw` and `calibrate`."""

import sys
from collections.abc import Sequence
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import pqpico
from pqpico.cli import campaigning, output
from pqpico.cli import options as o
from pqpico.errors import InputError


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
    with campaigning.progress() as progress:
        result = pqpico.replay(
            run_path,
            only=only,
            port=port,
            flash_command=flash_command,
            real_board=real_board,
            stand_in=stand_in,
            board=board,
            out=out,
            resume=resume,
            choose_board=_ask if sys.stdin.isatty() else None,
            progress=progress,
        )
    campaigning.show(result, as_json)


def _ask(boards: Sequence[object]) -> int:
    output.say(
        "There are several boards:\n" + "\n".join(f"  {number}. {board}" for number, board in enumerate(boards, 1))
    )
    while not 1 <= (number := typer.prompt("Which may be flashed", type=int, err=True)) <= len(boards):
        pass
    return int(number) - 1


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
