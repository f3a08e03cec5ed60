"""The public functions at work, in the places where people call them."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from kyber_py.ml_kem import ML_KEM_512

import pqpico
from pqpico.sources import conda
from tests.support import SCHEMES, rows_of

TWICE = """
function _start
    bl hot
    bl hot
    bkpt
function hot
    movs r0, #1
    bx lr
function unused
    bx lr
"""


def test_call_takes_and_gives_bytes_and_prints_nothing(tmp_path, capfd):
    pk, _ = ML_KEM_512.key_derive(bytes(64))
    secret, ciphertext = ML_KEM_512._encaps_internal(pk, bytes(range(32)))
    (tmp_path / "pk").write_bytes(pk)
    result = pqpico.call("ml-kem-512", "encaps", pk=tmp_path / "pk", coins=bytes(range(32)))
    assert (result.status, result.outputs) == (0, {"ct": ciphertext, "ss": secret})
    assert result.cycles > result.instructions > 0
    assert capfd.readouterr() == ("", "")


def test_execute_returns_its_calls_and_says_what_it_could_not_measure(assemble):
    result = pqpico.execute(assemble(TWICE), measure=["hot", "unused"], max_cycles=1e6)
    # movs takes one cycle, and bx two.
    assert [(call.symbol, call.cycles) for call in result.calls] == [("hot", 3)] * 2
    assert (result.ended, result.passed) == ("breakpoint", False)
    with pytest.raises(pqpico.CheckError, match="No call of unused returned"):
        result.check()


def test_a_failed_run_is_returned_off_the_main_thread_under_an_event_loop(tmp_path, capfd):
    told = []

    async def in_a_notebook():
        options = {"operation": "decaps", "runs": 1, "scheme_dir": SCHEMES, "out": tmp_path}
        return pqpico.simulate("ml-kem-512:broken", **options, progress=lambda *step: told.append(step))

    with ThreadPoolExecutor(1) as thread:
        result = thread.submit(asyncio.run, in_a_notebook()).result()
    assert not result.passed
    with pytest.raises(pqpico.CheckError, match="ml-kem-512:broken decaps"):
        result.check()
    assert told[0][1] == 0 < told[-1][1] == told[-1][2]
    assert capfd.readouterr() == ("", "")

    # Resuming needs no options, and refuses one that differs, even if it is a default.
    assert pqpico.simulate(out=tmp_path, resume=True).failures == result.failures
    with pytest.raises(pqpico.InputError, match=r"differ .* in: campaign"):
        pqpico.simulate("ml-kem-512:broken", scheme_dir=SCHEMES, out=tmp_path, resume=True, cache="warm")


def test_a_script_needs_no_main_guard_whatever_its_start_method(tmp_path):
    written = pqpico.new(tmp_path / "mine", scheme="ml-kem-512")
    (tmp_path / "script.py").write_text(
        "import multiprocessing, pqpico\n"
        "multiprocessing.set_start_method('spawn', force=True)\n"
        "print('started')\n"
        f"selectors = ['sha-256:mbedtls', 'ml-kem-512:clean', {written.selectors[1]!r}]\n"
        "pqpico.simulate(selectors, runs=1, jobs=2, scheme_dir='mine', out='run').check()\n"
    )
    result = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, "started\n", "")
    assert len({row["scheme"] for row in rows_of(tmp_path / "run")}) == 3


def test_a_tool_can_be_fetched_under_an_event_loop(tmp_path, monkeypatch):
    async def fetch(prefix, *_):
        prefix.mkdir()

    async def in_a_notebook():
        conda.install(tmp_path / "tool", ["tool"])

    monkeypatch.setattr(conda, "_install", fetch)
    asyncio.run(in_a_notebook())
    assert (tmp_path / "tool").is_dir()
