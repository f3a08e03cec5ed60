"""A scheme that breaks the rules, each in a way that could pass by luck, gets a named fault and no figure."""

import struct
from dataclasses import replace
from enum import IntEnum

import pytest

from pqpico.calls.judging import Outcome, stack_disagreement
from pqpico.faults import CallError
from pqpico.protocol.messages import Request
from pqpico.runs.cases import Case
from tests.catalog.own_schemes import built, kernel
from tests.support import TESTS, pqpico, rows_of

pytestmark = pytest.mark.xdist_group("harness")

Way = IntEnum(
    "Way",
    "CLOBBER HONEST WRITE_NEAR_FIRST WRITE_NEAR_SECOND OR_INTO_OUTPUT LEAVE_OUTPUT STACK_BITS STACK_IS_ZERO READ_HEAP "
    "READ_PAST_INPUT READ_UNINITIALISED READ_TIMER WRITE_TO WRITE_NEAR_SP WRITE_PAST_INPUT CHANGE_SYSTICK COUNT_CALLS "
    "REMEMBER READ_CONSTANTS USE_PART_OF_A_BUFFER RESERVE DRAW_FROM_LIBC",
    start=0,
)
CLOBBERED = [*(f"r{number}" for number in range(4, 12)), "SP", "MSP", "CONTROL", "PRIMASK", "r8, r9"]
SLOW_CYCLES = 5000  # a thousand turns of a loop with two loads, a store and a branch


class Cheat:
    def __init__(self, simulator, **settings):
        self.scheme, self.image = built(TESTS / "cheats", "cheat", **settings)
        self.simulator = simulator

    def request(self, way, argument=0, warm=True, operation="act"):
        return Request(self.scheme.operations[operation], {"way": struct.pack("<ii", way, argument)}, warm, 10**6)

    def __call__(self, *arguments, **options):
        if getattr(self.simulator, "image", None) != self.image:
            self.simulator.load(self.image)
        return self.simulator.call(self.request(*arguments, **options))

    def word(self, *arguments, **options):
        return int.from_bytes(self(*arguments, **options).outputs["second"], "little")

    def fault(self, *arguments, **options):
        with pytest.raises(CallError) as caught:
            self(*arguments, **options)
        return caught.value.status, str(caught.value)

    def disagreement(self, call):
        return stack_disagreement(
            Outcome(self.image.record, Case(group="timed", name="x", operation="act", inputs={}), call)
        )


@pytest.fixture(scope="module")
def cheat(simulator):
    return Cheat(simulator)


@pytest.mark.parametrize(("index", "names"), list(enumerate(CLOBBERED)), ids=CLOBBERED)
def test_a_register_that_is_not_restored_is_named(cheat, index, names):
    status, message = cheat.fault(Way.CLOBBER, index, warm=index % 2 == 0)
    assert status == "register_clobbered"
    assert f"cheat:c act returned with {names} changed." in message


@pytest.mark.parametrize(
    ("way", "argument", "status", "message"),
    [
        (Way.WRITE_NEAR_FIRST, -1, "output_underrun", "before the start of an output. It was first."),
        (Way.WRITE_NEAR_FIRST, -100, "output_underrun", "It was first."),
        (Way.WRITE_NEAR_SECOND, -1, "output_underrun", "It was second."),
        (Way.WRITE_NEAR_FIRST, 6, "output_overrun", "past the end of an output. It was first."),
        (Way.WRITE_NEAR_SECOND, 40, "output_overrun", "It was second."),
        (Way.WRITE_TO, 0x20040800, "stray_write", "wrote to 0x20040800, in a scratch bank"),
        (Way.WRITE_TO, 0x20041400, "stray_write", "wrote to 0x20041400, in a scratch bank"),
        (Way.WRITE_NEAR_SP, 200, "stray_write", "above the top of its stack"),
        (Way.CHANGE_SYSTICK, 0, "register_clobbered", "with SYST_RVR changed"),
    ],
)
@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
def test_a_write_to_the_wrong_place_is_named(cheat, way, argument, status, message, warm):
    found, said = cheat.fault(way, argument, warm=warm)
    assert found == status
    assert message in said


def test_a_write_past_the_last_input_is_a_fault(cheat):
    assert cheat.fault(Way.WRITE_PAST_INPUT)[0] == "input_modified"


@pytest.mark.parametrize(
    ("way", "argument", "status"),
    [
        (Way.OR_INTO_OUTPUT, 0, "uninitialised_output"),
        (Way.LEAVE_OUTPUT, 0, "uninitialised_output"),
        (Way.STACK_BITS, 1, "uninitialised_read"),
        (Way.STACK_IS_ZERO, 0, "uninitialised_read"),
        (Way.READ_HEAP, 0, "uninitialised_read"),
        (Way.READ_PAST_INPUT, 0, "uninitialised_read"),
        (Way.READ_UNINITIALISED, 0, "uninitialised_read"),
        (Way.READ_UNINITIALISED, 1, "uninitialised_read"),
        (Way.READ_TIMER, 0, "unrepeatable"),
    ],
)
def test_an_answer_that_depends_on_more_than_the_inputs_is_a_fault(cheat, way, argument, status):
    before = cheat(Way.HONEST)
    assert cheat.fault(way, argument)[0] == status
    assert cheat(Way.HONEST) == before


@pytest.mark.parametrize("warm", [True, False], ids=["warm", "cold"])
@pytest.mark.parametrize("bit", [0, 4, 8, 29])
def test_a_second_call_finds_a_dependence_on_any_one_bit(cheat, simulator, bit, warm):
    request = cheat.request(Way.STACK_BITS, 1 << bit, warm=warm)
    with pytest.raises(CallError) as caught:
        simulator.confirm(request, cheat(Way.STACK_BITS, 1 << bit, warm=warm))
    assert caught.value.status == "uninitialised_read"


@pytest.mark.parametrize("cache", ["warm", "cold"])
def test_a_campaign_gives_no_figure_for_an_answer_that_is_right_by_luck(tmp_path, cache):
    """It adds a bit of its stack that is clear in two of the three fills."""
    peek = "mov r2, sp; subs r2, #64; ldr r2, [r2]; lsls r2, #27; lsrs r2, #31"
    kernel(tmp_path, f"{peek}; ldr r1, [r1]; adds r1, r1; adds r1, r2; str r1, [r0]; bx lr")
    options = ("--scheme-dir", tmp_path / "mine", "--runs", 1, "--cache", cache, "--out", tmp_path / "run")
    assert "memory that it had not written" in pqpico("sim", "double", *options, expect=1).stderr
    assert [(row["status"], row["cycles"]) for row in rows_of(tmp_path / "run")] == [("uninitialised_read", "")]


@pytest.mark.parametrize("code", ["flash", "sram"])
def test_named_sections_start_each_call_with_their_first_values(simulator, code):
    cheat = Cheat(simulator, code=code)
    for warm in (True, False):
        assert [cheat.word(Way.COUNT_CALLS, index, warm=warm) for index in range(7)] == [11, 21, 31, 41, 51, 61, 1]
    assert cheat.word(Way.READ_CONSTANTS) == 2 * (100 + 200 + 77)
    assert simulator.verified_identity().image_bytes > len(cheat.image.flash()) - 256
    assert cheat.image.record.sizes.stack_room_bytes > 100_000  # in spite of a variable aligned to 4 KiB


@pytest.mark.parametrize("place", range(4), ids=[".uninitialized_data", ".noinit", "interpolator", "watchdog"])
def test_an_answer_cannot_be_kept_from_an_earlier_pass(cheat, place):
    assert min(cheat(Way.REMEMBER, place, warm=warm).cycles for warm in (True, False)) > SLOW_CYCLES


def test_nor_in_a_block_that_prepare_allocates(cheat):
    assert min(cheat(0, operation="prepared", warm=warm).cycles for warm in (True, False)) > SLOW_CYCLES


def test_the_c_library_starts_afresh(cheat):
    assert len({cheat.word(Way.DRAW_FROM_LIBC, warm=warm) for warm in (False, True, False)}) == 1


def test_a_buffer_that_is_partly_used_counts_in_full(cheat):
    whole, part = (cheat(Way.USE_PART_OF_A_BUFFER, used) for used in (1024, 16))
    assert cheat.disagreement(whole) is cheat.disagreement(part) is None
    assert 1024 < whole.stack_bytes <= part.stack_bytes <= whole.stack_bytes + 8
    assert part.painted_stack_bytes == whole.painted_stack_bytes - (1024 - 16)


def test_a_real_disagreement_over_the_stack_is_still_caught(cheat):
    assert "wrote below its stack pointer" in cheat.disagreement(cheat(Way.WRITE_NEAR_SP, -400))
    call = cheat(Way.USE_PART_OF_A_BUFFER, 512)
    assert "but the simulator saw" in cheat.disagreement(
        replace(call, painted_stack_bytes=call.painted_stack_bytes - 4)
    )


def test_a_frame_that_is_too_large_overflows_even_if_it_is_not_written(cheat, simulator):
    assert cheat.fault(Way.RESERVE, 300_000)[0] == "does_not_fit"
    assert Cheat(simulator, stack_bytes=512).fault(Way.RESERVE, 1024)[0] == "stack_overflow"
