"""`exec --measure`: the stack of a call that is interrupted, and calls that do not return."""

import json

import pytest

from tests.renode.assembly import START
from tests.support import pqpico, pqpico_json

FRAME_BYTES = 32  # ARMv6-M Architecture Reference Manual, B1.5.6

INTERRUPTED = """
    ldr r0, =0x20010000
    msr psp, r0
    movs r0, #{control}
    msr control, r0
    bl work
    bkpt
function work
    push {{r4, lr}}
    svc #0
    pop {{r4, pc}}
function svcall
    sub sp, #200
    add sp, #200
    bx lr
"""


@pytest.mark.parametrize("translate", [True, False])
@pytest.mark.parametrize(("control", "handler_bytes"), [(0, 200), (2, 0)], ids=["main stack", "process stack"])
def test_the_stack_includes_what_an_interrupt_puts_on_it(assemble, execute, control, handler_bytes, translate):
    result = execute(assemble(START + INTERRUPTED.format(control=control)), "work", "svcall", translate=translate)
    assert [(call["symbol"], call["stack_bytes"]) for call in result.calls] == [
        ("svcall", 200),
        ("work", 8 + FRAME_BYTES + handler_bytes),
    ]


@pytest.mark.parametrize(("control", "handler_bytes"), [(0, 200), (2, 0)], ids=["main stack", "process stack"])
def test_a_profile_has_the_same_stack(assemble, control, handler_bytes):
    result = pqpico_json(
        "exec", assemble(START + INTERRUPTED.format(control=control)), "--measure", "work", "--profile"
    )
    assert result["profile"]["stack_bytes"] == result["calls"][0]["stack_bytes"] == 8 + FRAME_BYTES + handler_bytes


def test_another_tasks_stack_is_not_charged(assemble, execute):
    """The handler swaps two process stacks, as an RTOS does. The other task's lies far below."""
    source = """
        poke 0x20008000 + 24, task
        poke 0x20008000 + 28, 0x01000000
        ldr r5, =0x20008000
        ldr r0, =0x20010000
        msr psp, r0
        movs r0, #2
        msr control, r0
        bl work
        bkpt
    function work
        svc #0
        bx lr
    task:
        sub sp, #400
        svc #0
    function svcall
        mrs r0, psp
        msr psp, r5
        movs r5, r0
        bx lr
    """
    assert [call["stack_bytes"] for call in execute(assemble(START + source), "work").calls] == [FRAME_BYTES]


def test_a_function_without_a_figure_fails_the_command_and_says_why(assemble):
    program = assemble("""
    function _start
        bl outer
        bl endless
    function outer
        push {r4, lr}
        bl jumps_out
        udf #0
    function jumps_out
        sub sp, #16
        add sp, #16
        pop {r4, pc}
    function endless
        b endless
    function unused
        bx lr
    """)
    options = [word for name in ("outer", "jumps_out", "endless", "unused") for word in ("--measure", name)]
    done = pqpico("exec", program, *options, "--max-cycles", "1e5", "--json", expect=1)
    assert "No call of endless returned: it was called, and was still running" in done.stderr
    assert "No call of unused returned: it was never called" in done.stderr
    assert "No call of jumps_out returned: it was called, and was left by a reset or a long jump" in done.stderr
    assert [(call["symbol"], call["stack_bytes"]) for call in json.loads(done.stdout)["calls"]] == [("outer", 24)]
