"""Exceptions, sleep and faults, in small programs. Each expected count is worked out from the manuals."""

import pytest

from tests.renode.assembly import ENTRY, RETURN, START


@pytest.fixture
def run(assemble, execute):
    def run(source, *measure):
        """The fast path and the interpreter must tell the same story."""
        program = assemble(START + source)
        fast, plain = (execute(program, *measure, translate=translate) for translate in (True, False))
        assert fast == plain
        return fast

    return run


def cycles(result):
    assert result.error is None
    return [call["cycles"] for call in result.calls]


def test_a_supervisor_call_costs_its_entry_and_its_return(run):
    source = """
        bl caller
        bkpt
    function caller
        svc #0
        bx lr
    function svcall
        nop
        bx lr
    """
    assert cycles(run(source, "caller", "svcall")) == [1 + 2, 1 + ENTRY + 1 + 2 + RETURN + 2]


def test_entry_stacks_a_frame_on_eight_bytes_and_return_undoes_it(run):
    source = """
        sub sp, #4
        mov r5, sp
        movs r2, #22
        movs r0, #0
        cmp r0, #1
        svc #0
    back:
        mrs r4, apsr
        expect r4, 0x80000000
        expect r2, 22
        mov r6, sp
        subs r6, r5
        expect r6, 0
        bkpt
    function svcall
        expect lr, 0xfffffff9
        mov r6, sp
        subs r6, r5, r6
        expect r6, 36
        ldr r6, [sp, #24]
        expect r6, back
        ldr r6, [sp, #28]
        expect r6, 0x81000200
        mrs r6, ipsr
        expect r6, 11
        movs r2, #0
        bx lr
    """
    assert run(source).ended == "breakpoint"


def test_a_handler_runs_on_the_main_stack_when_the_thread_is_on_the_process_stack(run):
    source = """
        mov r5, sp
        ldr r0, =0x20010000
        msr psp, r0
        movs r0, #2
        msr control, r0
        svc #0
        expect sp, 0x20010000
        bkpt
    function svcall
        expect lr, 0xfffffffd
        mov r6, sp
        subs r6, r5
        expect r6, 0
        mrs r6, psp
        expect r6, 0x20010000 - 32
        bx lr
    """
    assert run(source).ended == "breakpoint"


@pytest.mark.parametrize(
    ("priorities", "order"),
    [(0x0080, 0x1324), (0x8000, 0x1234), (0x8080, 0x1234)],
    ids=["a more urgent one preempts", "a less urgent one waits", "an equal one waits"],
)
def test_priorities(run, priorities, order):
    source = f"""
        poke IPR0, {priorities}
        poke ISER, 3
        poke ISPR, 1
        log 4
        expect r8, {order}
        bkpt
    function irq0
        log 1
        poke ISPR, 2
        log 2
        bx lr
    function irq1
        log 3
        bx lr
    """
    assert run(source).ended == "breakpoint"


def test_primask_holds_back_interrupts_and_pendsv_but_not_nmi(run):
    source = """
        cpsid i
        poke ISER, 1
        poke ISPR, 1
        poke ICSR, 1 << 28
        log 1
        poke ICSR, 1 << 31
        cpsie i
        expect r8, 0x1234
        bkpt
    function nmi
        log 2
        bx lr
    function pendsv
        log 3
        bx lr
    function irq0
        log 4
        bx lr
    """
    assert run(source).ended == "breakpoint"


SYSTICK_IN_1000 = """
    poke SYST_CSR + 4, 999
    poke SYST_CSR + 8, 0
    poke SYST_CSR, 7
"""


@pytest.mark.parametrize("masked", [False, True])
def test_wfi_sleeps_until_the_interrupt_even_if_it_is_masked(run, masked):
    source = f"""
        {"cpsid i" if masked else ""}
        {SYSTICK_IN_1000}
        bl sleeper
        bkpt
    function sleeper
        wfi
        bx lr
    function systick
        bx lr
    """
    handler = 0 if masked else ENTRY + 2 + RETURN
    assert cycles(run(source, "sleeper")) == [1000 - 3 + handler + 2]  # the BL came before the function


def test_wfe_falls_through_once_after_sev_and_then_sleeps(run):
    source = f"""
        cpsid i
        poke SCR, 1 << 4
        sev
        bl sleeper
        {SYSTICK_IN_1000}
        bl sleeper
        bkpt
    function sleeper
        wfe
        bx lr
    """
    assert cycles(run(source, "sleeper")) == [2 + 2, 1000 - 3 + 2]


def test_a_sleep_that_nothing_would_end_ends_the_run(run):
    assert run("wfi").ended == "asleep"


def test_interrupts_arrive_at_the_same_instruction_in_a_hot_loop(run):
    source = f"""
        {SYSTICK_IN_1000}
        ldr r4, =200000
    1:  adds r5, r4
        subs r4, #1
        bne 1b
        bkpt
    function systick
        ldr r0, [sp, #24]
        lsls r0, #30
        bpl 2f
        nop
    2:  bx lr
    """
    assert run(source).cycles > 800_000 * (1 + ENTRY / 1000)


def test_code_that_is_rewritten_in_sram_runs_as_rewritten(run):
    source = """
        ldr r4, =6000
        ldr r6, =patched
        movs r5, #0
    patched:
        adds r5, #1
        ldr r0, =3000
        cmp r4, r0
        bne 1f
        ldr r0, =0x3503 @ adds r5, #3
        strh r0, [r6]
    1:  subs r4, #1
        bne patched
        expect r5, 3001 + 3 * 2999
        bkpt
    """
    assert run(source).ended == "breakpoint"


def test_hot_code_that_rewrites_itself_on_every_pass(run):
    source = """
        ldr r4, =5000
        ldr r6, =patched
        ldr r2, =0x3500 @ adds r5, #0
        movs r5, #0
    1:  movs r0, #1
        ands r0, r4
        orrs r0, r2
        strh r0, [r6]
    patched:
        nop
        subs r4, #1
        bne 1b
        expect r5, 2500
        bkpt
    """
    assert run(source).ended == "breakpoint"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("udf #0", "an instruction that ARMv6-M does not define"),
        (".short 0xb100 @ cbz", "an instruction that ARMv6-M does not define"),
        ("ldr r0, =0x20001002; ldr r0, [r0]", "an unaligned access at 0x20001002"),
        ("ldr r0, =0x20001001; strh r0, [r0]", "an unaligned access at 0x20001001"),
        ("ldr r0, =0x20042000; ldr r0, [r0]", "a bus error at 0x20042000"),
        ("ldr r0, =0x60000000; str r0, [r0]", "a bus error at 0x60000000"),
        ("ldr r0, =0x20000100; bx r0", "without the Thumb bit"),
        ("ldr r0, =0x40000001; bx r0", "where there is no code"),
        ("cpsid i; svc #0", "an SVC at a priority that cannot take it"),
        ("ldr r0, =ICSR; ldrb r0, [r0]", "the core's own bus refuses"),
        ("movs r0, #1; msr control, r0; poke ISER, 1", "the core's own bus refuses"),
        (
            "poke MPU_CTRL + 8, 0x20010010; poke MPU_CTRL + 12, 6 << 24 | 7 << 1 | 1; poke MPU_CTRL, 5;"
            "ldr r0, =0x200100fc; ldr r1, [r0]; str r1, [r0, #4]; str r1, [r0]",
            "a write that the MPU forbids at 0x200100fc",
        ),
    ],
)
def test_faults(run, source, cause):
    error = run(source + "\n bkpt").error
    assert "raised a HardFault" in error
    assert cause in error


def test_a_fault_in_the_nmi_handler_locks_the_core_up(run):
    assert "locked up" in run("poke ICSR, 1 << 31\n bkpt\n function nmi\n udf #0").error


@pytest.mark.parametrize(
    ("address", "name"),
    [(0x40018030, "a flash pin"), (0x40054100, "TIMER register 0x100")],
)
def test_what_is_not_modelled_is_named(run, address, name):
    assert f"{name} is not modelled" in run(f"poke {address}, 1\n bkpt").error


def test_the_divider_cannot_be_read_early(run):
    assert "before its result was ready" in run("poke 0xd0000064, 3; ldr r1, [r0, #12]; bkpt").error


@pytest.mark.parametrize("next_instruction", ["nop", "ldr r0, [sp]", "mrs r0, apsr"])
def test_a_line_arrives_a_cycle_late_and_the_instruction_under_way_finishes_within_the_entry(run, next_instruction):
    source = f"""
        poke 0x4000f000, (1 << 21)  @ the timer leaves reset
        poke ISER, 1
        sub sp, #8
        ldr r4, =0x4005403c  @ its INTF
        movs r5, #1
        movs r6, #0
        bl force
        bkpt
    function force
        str r5, [r4]
        {next_instruction}
        bx lr
    function irq0
        str r6, [r4]
        bx lr
    """
    assert cycles(run(source, "force")) == [5 + 1 + ENTRY + 5 + 2 + RETURN + 2]
