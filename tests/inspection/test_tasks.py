"""`exec`'s measuring, profiler and checker on core 1, beside the DMA, and under a small RTOS."""

import pytest

import pqpico
from tests.renode.assembly import ASLEEP, ENTRY, RETURN, START_OF_TWO

TURNS = 1000
WORK_CYCLES = 2 + (3 * TURNS - 1) + 1 + (3 * TURNS - 1) + 2 + 2

# Halfway through, `work` gives up its core by an SVC, whose handler each test supplies.
WORK = f"""
    function work
        ldr r1, ={TURNS}
    1:  subs r1, #1; bne 1b
        svc #0
        ldr r1, ={TURNS}
    2:  subs r1, #1; bne 2b
        bx lr
        .size work, . - work
        .ltorg
"""

ON_A_TASKS_STACK = "ldr r0, =0x20030000; msr psp, r0; movs r0, #2; msr control, r0"

# The handler swaps the task's stack for another's, whose first frame starts `other_task`.
TWO_TASKS = f"""
        poke 0x20020018, other_task; poke 0x2002001c, 1 << 24
        poke 0x20010000, 0x20020000
        {ON_A_TASKS_STACK}
        bl work
        bkpt
    function other_task
        bl work
        udf #0
        .size other_task, . - other_task
    function svcall
        ldr r0, =0x20010000
        mrs r1, psp; ldr r2, [r0]; str r1, [r0]; msr psp, r2
        bx lr
        .size svcall, . - svcall
    {WORK}
"""

# Core 0's handler sends the task's stack to core 1's, which resumes the task.
MOVED_TASK = f"""
        launch
        {ON_A_TASKS_STACK}
        bl work
        bkpt
    function core1
        svc #0
    function svcall
        ldr r0, =SIO; ldr r0, [r0]; cmp r0, #0; bne 3f
        mrs r0, psp; send
        {ASLEEP}
    3:  receive
        msr psp, r0
        ldr r0, =0xfffffffd; bx r0
        .size svcall, . - svcall
    {WORK}
"""


@pytest.fixture
def execute_with(assemble):
    return lambda source, **options: pqpico.execute(assemble(START_OF_TWO + source), max_cycles=10**6, **options)


@pytest.mark.parametrize(("source", "core"), [(TWO_TASKS, 0), (MOVED_TASK, 1)], ids=["another task", "another core"])
def test_a_tasks_own_cycles_are_told_from_the_time_that_it_was_away(execute_with, source, core):
    result = execute_with(source, measure="work", profile=True)
    (call,) = result.calls
    assert (result.error, call.core, call.stack_bytes) == (None, core, 32)
    assert WORK_CYCLES <= call.own_cycles <= WORK_CYCLES + 2 * core  # on two cores, a fetch may wait at either end
    assert call.cycles > call.own_cycles + ENTRY + RETURN + (0 if core else WORK_CYCLES // 2)

    totals = {function.name: function.total_cycles for function in result.profile.functions}
    assert result.profile.cycles == call.cycles
    assert totals["svcall"] == pytest.approx(call.cycles - call.own_cycles, abs=2 + 2 * core)


SECRET = """
        .data
        .type key, %object
    key: .word 1, 2
        .size key, 8
"""


@pytest.mark.parametrize(
    ("hands_over", "core_1", "reader"),
    [
        ("poke DMA, key; poke DMA + 4, 0x20030000; poke DMA + 8, 1; poke DMA + 12, 0x1f8009", "", "the DMA"),
        ("send", "receive; ldr r0, =key; ldr r0, [r0]", "core 1"),
        ("ldr r0, =key; ldr r0, [r0]; send", "receive", "core 1"),
        ("movs r0, #0; send", "receive", None),
    ],
    ids=["DMA", "memory", "mailbox", "nothing secret"],
)
def test_a_secret_does_not_leave_its_core_unseen(execute_with, hands_over, core_1, reader):
    source = f"""
        launch
        bl work
        bkpt
    function work
        ldr r0, =key; ldr r0, [r0]; adds r0, r0
        {hands_over}
        movs r0, #100
    2:  subs r0, #1; bne 2b
        bx lr
        .size work, . - work
    function core1
        {core_1}
        {ASLEEP}
        .ltorg
        {SECRET}
    """
    error = execute_with(source, measure="work", secret="key").error
    assert f"{reader} reads a secret" in error if reader else error is None


def test_a_branch_on_a_secret_is_found_on_core_1(execute_with):
    source = f"""
        launch
        receive
        bkpt
    function core1
        bl work
        send
        {ASLEEP}
    function work
        ldr r0, =key; ldr r0, [r0]; cmp r0, #1; beq . + 4; nop
        movs r0, #0
        bx lr
        .size work, . - work
        .ltorg
        {SECRET}
    """
    result = execute_with(source, measure="work", secret="key")
    assert (result.error, len(result.ct.findings)) == (None, 1)
