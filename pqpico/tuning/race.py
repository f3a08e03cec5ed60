"""Times `watch` beside `sim`, each as the command that a user runs, from the saving of a kernel to its new cycles."""

import json
import subprocess
import sys
import time
import uuid
from pathlib import Path
from typing import NamedTuple

from pqpico import cache, catalog
from pqpico.catalog import starting
from pqpico.errors import CheckError
from pqpico.runs.folder import Run

_COMMAND = (sys.executable, "-P", "-m", "pqpico")
_EDITED_LINE = "k = 1;"


class Lap(NamedTuple):
    """One edit, which both commands measure."""

    cycles: int
    sim_seconds: float
    watch_seconds: float
    stall_cycles: int
    """Those spent waiting for flash, which an edit changes by moving the code."""


def race(edits: int) -> list[Lap]:
    """Each command has a copy of ML-KEM's NTT. A first pass of each, which fills the cache, is not counted."""
    scheme = catalog.select_one(catalog.load(), "ml-kem-768").scheme
    with cache.scratch() as scratch:
        simulated, watched = (starting.write(scratch / name, scheme, "mine") for name in ("sim", "watch"))
        options = (simulated.selectors[-1], "--scheme-dir", ".", "--runs", "1", "--json")
        command = [*_COMMAND, "watch", *options]
        with subprocess.Popen(command, cwd=scratch / "watch", stdout=subprocess.PIPE, text=True) as watching:
            try:
                _next_try(watching)
                _simulate(scratch / "sim", options)
                laps = []
                for _ in range(edits):
                    started = _edit(simulated.folder)
                    cycles, stall_cycles = _simulate(scratch / "sim", options)
                    sim_seconds = time.perf_counter() - started
                    started = _edit(watched.folder)
                    if (tried := _next_try(watching)) != cycles:
                        raise CheckError(f"After the same edit, `sim` gave {cycles:,} cycles and `watch` {tried:,}.")
                    laps.append(Lap(cycles, sim_seconds, time.perf_counter() - started, stall_cycles))
                return laps
            finally:
                watching.terminate()


def _edit(folder: Path) -> float:
    """Adds an instruction, and a variable that no cached build has had. Returns the time at which it was saved."""
    text = (folder / "ntt.c").read_text().replace(_EDITED_LINE, f'{_EDITED_LINE} __asm__("nop");', 1)
    (folder / "ntt.c").write_text(f"{text}int unused_{uuid.uuid4().hex};\n")
    return time.perf_counter()


def _simulate(folder: Path, options: tuple[str, ...]) -> tuple[int, int]:
    out = folder.with_name(uuid.uuid4().hex)
    done = subprocess.run([*_COMMAND, "sim", *options, "--out", out], cwd=folder, capture_output=True, check=False)
    if done.returncode:
        raise CheckError(f"`sim` failed in the benchmark:\n{done.stderr.decode(errors='replace')}")
    return next((sample.cycles or 0, sample.stall_cycles or 0) for sample in Run.open(out).samples())


def _next_try(watching: "subprocess.Popen[str]") -> int:
    assert watching.stdout is not None
    made = json.loads(watching.stdout.readline() or '{"error": "it has ended"}')
    if made["error"]:
        raise CheckError(f"`watch` failed in the benchmark: {made['error']}")
    return int(made["operations"][0]["cycles"])
