"""`pqpico profile`. Counts for the small programs are worked out from the manuals."""

import json
import re
import shutil
from collections import Counter

import pytest

from pqpico import tools
from pqpico.analysis.presenting import flame, profile_exports, profile_page, profile_tables
from pqpico.calls.judging import request_for
from pqpico.errors import InputError
from pqpico.runs.profile import Profile, profiles_in
from pqpico.runs.record import Campaign
from tests.inspection.inspecting import SCHEMES, inspect, subject_of
from tests.support import TESTS, pqpico, pqpico_json

pytestmark = pytest.mark.xdist_group("profile")

TIMES = 3000  # enough for the translator to take over
TANGLE = f"""
function _start
    bl outer
    bkpt
function outer
    push {{r4, lr}}
    ldr r4, ={TIMES}
1:  bl far
    bl jumper
    bl runs_on
    movs r0, #2
    bl recursive
    bl switcher
    subs r4, #1
    bne 1b
    pop {{r4, pc}}
function far
    push {{lr}}
    bl 2f               @ a long branch, as GCC makes them
    udf #0
2:  pop {{pc}}
function jumper
    b leaf
function runs_on
    nop
    nop
function leaf
    bx lr
function recursive
    push {{lr}}
    sub sp, #8
    subs r0, #1
    bmi 3f
    bl recursive
3:  add sp, #8
    pop {{pc}}
function switcher
    push {{lr}}
    bl skip_table       @ it returns past its return address, as __gnu_thumb1_case_uqi does
    .short 0xdead
    pop {{pc}}
function skip_table
    mov r0, lr
    adds r0, #2
    bx r0
"""


def profiled(machine, path, *measure, **options):
    inspection, report, result = inspect(machine, "profile", path, *measure, **options)
    return inspection.profile(report, sram_budget_bytes=0), result


@pytest.mark.parametrize("translate", [False, True], ids=["interpreted", "translated"])
def test_cycles_go_to_the_right_function_through_every_kind_of_jump(simulator, assemble, translate):
    profile, result = profiled(simulator.machine, assemble(TANGLE), "outer", translate=translate)
    each = {
        "far": (1, 2 + 3 + 4, 0),
        "jumper": (1, 2, 2),
        "runs_on": (1, 2, 2),
        "leaf": (2, 2 * 2, 0),
        "recursive": (3, 3 * (2 + 1 + 1 + 1 + 4) + 2 * (1 + 3) + 2, 0),
        "switcher": (1, 2 + 3 + 4, 4),
        "skip_table": (1, 4, 0),
    }
    outer = 3 + 2 + TIMES * (5 * 3 + 1 + 1 + 2) - 1 + 5
    whole = outer + TIMES * sum(own for _, own, _ in each.values())
    assert {item.name: (item.calls, item.self_cycles, item.total_cycles) for item in profile.functions} == {
        "outer": (1, outer, whole),
        **{name: (TIMES * calls, TIMES * own, TIMES * (own + callees)) for name, (calls, own, callees) in each.items()},
    }
    assert profile.cycles == result.calls[0]["cycles"] == whole
    assert [(frame.function, frame.frame_bytes) for frame in profile.deepest_stack] == [
        ("outer", 8),
        *[("recursive", 12)] * 3,
    ]
    branch = next(item for item in profile.code if item.text.startswith("bne"))
    assert (branch.executions, branch.cycles) == (TIMES, 2 * TIMES - 1)


def test_interrupts_and_sleep_are_accounted_for(simulator, assemble):
    program = assemble("""
    vectors:
        .fill 15, 4, 0
        .word tick
    function _start
        ldr r0, =0xe000ed08
        ldr r1, =vectors
        str r1, [r0]
        ldr r0, =0xe000e010
        ldr r1, =999
        str r1, [r0, #4]
        movs r1, #7
        str r1, [r0]
        bl work
        bkpt
    function work
        ldr r4, =100000
    1:  subs r4, #1
        bne 1b
        wfi
        bx lr
    function tick
        push {r4-r7}
        pop {r4-r7}
        bx lr
    """)
    profile, result = profiled(simulator.machine, program, "work")
    work, tick = profile.functions
    assert profile.cycles == work.total_cycles == result.calls[0]["cycles"]
    assert tick.calls == pytest.approx(profile.cycles / 1000, abs=1)
    assert tick.self_cycles == tick.calls * (15 + 5 + 5 + 2 + simulator.model.exception_return_cycles)
    assert profile.stack_bytes == result.calls[0]["stack_bytes"] == 32 + 16  # the frame, and the push


@pytest.fixture(scope="module")
def encaps(simulator):
    """The profile of a call, and the same call with no profiler."""
    subject, campaign = subject_of(simulator, "ml-kem-512:clean"), Campaign(runs=1)
    operation = subject.implementation.scheme.operations["encaps"]
    (case,) = subject.cases(operation, campaign, seed=0)
    call = simulator.call(request_for(case, operation, subject.image.record, campaign))
    return subject.profile(case, campaign, sram_budget_bytes=16384), call


def test_a_profile_adds_up_to_the_firmwares_own_counts_of_an_unprofiled_call(encaps, simulator):
    profile, call = encaps
    assert sum(item.self_cycles for item in profile.functions) == sum(profile.groups.values()) == call.cycles
    assert sum(item.instructions for item in profile.functions) == call.witness.instructions
    assert sum(item.misses for item in profile.misses) == call.xip_misses
    assert profile.stall_cycles == call.witness.xip_stall_cycles > 0
    assert profile.stall_cycles == 50 * call.xip_misses + call.witness.xip_clock_wait_cycles
    assert profile.stack_bytes == call.witness.stack_bytes
    by_instruction = Counter()
    for item in profile.code:
        by_instruction[item.function] += item.cycles
    assert by_instruction == {item.name: item.self_cycles for item in profile.functions}


def test_calls_groups_and_lines_are_those_of_the_algorithm(encaps):
    profile, _ = encaps
    functions = {item.name.removeprefix("PQCLEAN_MLKEM512_CLEAN_"): item for item in profile.functions}
    # FIPS 203, algorithm 14, with k = 2: y is transformed, and u and v are transformed back.
    assert (functions["ntt"].calls, functions["invntt"].calls) == (2, 3)
    assert functions["memcpy (boot ROM)"].memory == "rom"
    assert set(profile.groups) == {"hashing", "NTT", "sampling", "packing", "other"}
    assert profile.groups["hashing"] > functions["KeccakF1600_StatePermute"].self_cycles
    lines = profile_tables.annotated(profile)["PQCLEAN_MLKEM512_CLEAN_montgomery_reduce"]
    assert any("QINV" in line.source and line.where.startswith("reduce.c:") and line.cycles for line in lines)


@pytest.mark.skipif(not shutil.which("callgrind_annotate"), reason="needs Valgrind's reader")
def test_valgrinds_reader_finds_our_figures_in_the_callgrind_export(encaps, tmp_path):
    profile, _ = encaps
    (tmp_path / "out").write_text(profile_exports.callgrind(profile))
    options = ("--auto=no", "--threshold=100", "--show=Cycles", "--show-percs=no")
    for figure, inclusive in (("self_cycles", "no"), ("total_cycles", "yes")):
        printed = tools.run("callgrind_annotate", *options, f"--inclusive={inclusive}", tmp_path / "out")
        assert "WARNING" not in printed
        read = Counter()
        for cycles, name in re.findall(r"^ *([\d,]+) +\S+?:(.+)$", printed, re.MULTILINE):
            read[name] += int(cycles.replace(",", ""))
        own = [item for item in profile.functions if inclusive == "no" or item.name.startswith("PQCLEAN")]
        assert {item.name: read[item.name] for item in own} == {item.name: getattr(item, figure) for item in own}


def test_the_speedscope_export_and_the_flame_graph_have_every_cycle(encaps):
    profile, _ = encaps
    exported = json.loads(profile_exports.speedscope(profile))
    (sampled,), frames = exported["profiles"], exported["shared"]["frames"]
    own = Counter()
    for stack, weight in zip(sampled["samples"], sampled["weights"], strict=True):
        assert frames[stack[0]]["name"] == "pq_run_encaps"
        own[frames[stack[-1]]["name"]] += weight
    assert own == {item.name: item.self_cycles for item in profile.functions}
    boxes = flame.flame_graph(profile).data[0]
    assert [value for value, parent in zip(boxes.values, boxes.parents, strict=True) if not parent] == [profile.cycles]


def test_names_stay_text_in_the_page(encaps):
    hostile = "</script><img src=x onerror=alert(1)>"
    text = encaps[0].model_dump_json()
    for name in ("pq_run_encaps", "hashing", "ml-kem-512:clean", "QINV"):
        text = text.replace(name, hostile)
    profile = Profile.model_validate_json(text)
    assert "<img src=x" not in profile_page.render(profile, encaps[0])
    boxes = flame.flame_graph(profile).data[0]
    assert not any("<img" in label for label in (*boxes.labels, *boxes.hovertext))


def test_functions_that_evict_each_other_are_named_and_moving_them_pays(tmp_path):
    result = pqpico_json(
        *("profile", "planted", "thrash", "--scheme-dir", SCHEMES, "--try-sram"),
        *("--save", tmp_path / "profiles/a.json", "--html", tmp_path / "a.html"),
    )
    rivals = {"first", "second", "third"}
    worst = result["misses"][:3]
    assert all({item["symbol"], item["evicted_by"]} < rivals and item["symbol"] != item["evicted_by"] for item in worst)
    assert {item["function"] for item in result["sram_candidates"]} >= rivals
    assert result["cycles"] - result["cycles_in_sram"] > 0.9 * result["stall_cycles"] > result["cycles"] / 2
    assert profiles_in(tmp_path)[0].cycles == result["cycles"]
    assert "Plotly.newPlot" in (tmp_path / "a.html").read_text()


def test_exec_shows_the_difference_from_a_saved_profile(simulator, assemble, tmp_path):
    old, _ = profiled(simulator.machine, assemble(TANGLE), "outer")
    (tmp_path / "old.json").write_text(old.model_dump_json())
    slower = assemble(TANGLE.replace("adds r0, #2", "adds r0, #1\n adds r0, #1"))
    against = pqpico_json("exec", slower, "--measure", "outer", "--against", tmp_path / "old.json")["profile"][
        "against"
    ]
    assert against["functions"] == [{"name": "skip_table", "old_cycles": 4 * TIMES, "new_cycles": 5 * TIMES}]


def test_what_is_not_a_profile_or_a_place_for_one_is_refused(encaps, tmp_path):
    for content in ("", "[]", encaps[0].model_dump_json()[:-99], encaps[0].model_dump_json().replace("[[-1,", "[[5,")):
        (tmp_path / "bad.json").write_text(content)
        with pytest.raises(InputError, match=r"bad\.json is (not a|damaged at line 1)"):
            Profile.read(tmp_path / "bad.json")
    assert "not a run folder" in pqpico("profile", "ml-kem-512", "keygen", "--save", TESTS, expect=2).stderr


@pytest.mark.parametrize("kib", [20, 200], ids=["in SRAM", "in flash"])
def test_a_long_message_is_profiled_wherever_it_lies(kib):
    functions = pqpico_json("profile", "sha-256", "hash", "--msg-bytes", f"{kib}K")["functions"]
    assert functions[0]["calls"] == kib * 1024 // 64 + 1  # FIPS 180-4: the blocks, and one of padding
