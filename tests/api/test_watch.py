"""`pqpico watch`: each save is built, checked and timed, and no failure ends it."""

import json
import os
import threading
from contextlib import closing

import pytest

import pqpico
from pqpico.tuning.changes import Changes
from tests import support

KERNELS = """
[kernels.negate]
function = "negate"
files = ["negate.S"]
reference = "reference"
reference_files = ["reference.c"]
buffers = [{ name = "word", use = "inout", type = "int32", count = 1 }]
"""
ASSEMBLY = """
    .syntax unified
    .thumb
    .global negate
    .type negate, %function
negate:
    ldr r1, [r0]
#include "../shared/body.inc"
    str r1, [r0]
    bx lr
"""
REFERENCE = "void reference(unsigned *word) { *word = -*word; }\n"


@pytest.fixture
def folder(tmp_path):
    files = {"mine/kernels.toml": KERNELS, "mine/negate.S": ASSEMBLY, "mine/reference.c": REFERENCE}
    for name, text in (files | {"shared/body.inc": "negs r1, r1\n"}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    return tmp_path


def test_each_save_is_tried_and_compared_with_the_last_that_passed(folder):
    with closing(pqpico.watch("negate", scheme_dir=folder)) as tries:

        def after(text, name="shared/body.inc"):
            (folder / name).write_text(text)
            made = next(tries)
            assert made.changed == [folder / name]
            return made

        (first,) = next(tries).operations
        assert (first.change_cycles, first.best_cycles) == (None, first.cycles)

        # Each of these instructions takes one cycle (RP2040 datasheet 2.4.3.3).
        (slower,) = after("mvns r1, r1\nadds r1, #2\nsubs r1, #1\n").operations
        assert (slower.cycles, slower.change_cycles, slower.best_cycles) == (first.cycles + 2, 2, first.cycles)

        for text, error in {
            "mvns r1, r1\n": "word is wrong from byte 0",
            "negs r4, r1\nmovs r1, r4\n": "returned with r4 changed",
            "negs r1, r99\n": "does not build",
            "adds r0, #1\n": "HardFault",
        }.items():
            failed = after(text)
            assert (failed.passed, failed.operations) == (False, [])
            assert error in failed.problem

        assert after("mvns r1, r1\nadds r1, #1\n").operations[0].change_cycles == -1
        assert "is wrong" in after(REFERENCE.replace("-*", "~*"), "mine/reference.c").problem
        assert "kernels.toml" in after("[kernels", "mine/kernels.toml").problem
        assert "is wrong" in after(KERNELS, "mine/kernels.toml").problem
        last = after("mvns r1, r1\n")
        assert (last.number, last.operations[0].cycles) == (11, first.cycles)


@pytest.mark.long
def test_the_command_prints_a_line_of_json_for_a_try_and_has_sims_cycles(folder):
    made = json.loads(support.pqpico("watch", "negate", "--scheme-dir", folder, "--tries", 1, "--json").stdout)
    (row,) = pqpico.simulate("negate", scheme_dir=folder, runs=1, out=folder / "run").rows
    assert (made["passed"], made["source"]) == (True, "simulated")
    assert (made["operations"][0]["cycles"], made["operations"][0]["stack_bytes"]) == (row.median, row.stack_bytes)


@pytest.mark.long
def test_a_whole_implementation_is_watched_and_each_length_of_message_has_its_own_figures():
    with closing(pqpico.watch("ascon-aead128:m0plus", operation="encrypt")) as tries:
        short, long = next(tries).operations
    assert (short.msg_bytes, long.msg_bytes) == (64, 1024)
    assert short.cycles < long.cycles


@pytest.mark.long
def test_the_benchmark_gives_both_commands_the_same_edits():
    first, second = pqpico.bench(runs=2, watch=True).laps
    assert second.cycles - second.stall_cycles == first.cycles - first.stall_cycles + 1


@pytest.mark.quick
def test_only_other_contents_count_as_a_change(tmp_path):
    source, new = tmp_path / "a.c", tmp_path / "b.c"
    source.write_text("one")
    changes = Changes(lambda: tmp_path.glob("*.c"))

    def saved_later(action):
        timer = threading.Timer(0.1, action)
        timer.start()
        changed = changes.wait()
        timer.join()
        return changed

    def by_renaming():
        (tmp_path / "a.tmp").write_text("two")
        os.utime(tmp_path / "a.tmp", (0, 0))
        (tmp_path / "a.tmp").replace(source)

    source.write_text("one")
    (tmp_path / "a.c.swp").write_text("an editor's")
    assert saved_later(by_renaming) == [source]
    assert saved_later(lambda: new.write_text("")) == [new]
    assert saved_later(source.unlink) == [source]
