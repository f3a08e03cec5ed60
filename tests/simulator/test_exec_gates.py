"""What makes `exec` a gate for someone's own firmware: budgets, saved runs, and the names in its reports."""

import pytest

import pqpico
from pqpico.simulator.firmware import Firmware
from tests import support

pytestmark = pytest.mark.xdist_group("exec")

SIGN, SIGN_CHAR, RUST = "_ZN6crypto4signEi", "_ZN6crypto4signEc", "_ZN3app5check17h0123456789abcdefE"


def program(nops=0):
    """Two calls of `crypto::sign(int)`, of 10 cycles and one for each nop: push 3, sub and add 2, pop 5."""
    return f"""
    function _start
        bl {SIGN}
        bl {SIGN}
        bl {RUST}
        bkpt
    function {SIGN}
        push {{r4, lr}}
        sub sp, #16
        {"nop;" * nops}
        add sp, #16
        pop {{r4, pc}}
    function {RUST}
        bx lr
    function {SIGN_CHAR}
        udf
    """


def test_a_call_over_its_budget_exits_1(assemble):
    budgets = ["--cycle-budget", 9, "--cycle-budget", "app::check=2", "--stack-budget", "crypto::sign(int)=24"]
    result = support.pqpico_json("exec", assemble(program()), *budgets, expect=1)
    assert result["over_budget"] == [{"symbol": "crypto::sign(int)", "metric": "cycles", "budget": 9, "worst": 10}]
    tight = pqpico.execute(assemble(program()), stack_budget={SIGN: 23})
    assert tight.problem == f"A call of {SIGN} took 24 bytes of stack, and its budget is 23."


def test_saved_calls_are_a_run_that_the_analysis_takes(assemble, tmp_path):
    options = {"measure": [SIGN, "app::check"], "label": "app::check=ml-kem-512:clean:keygen"}
    old, new = (pqpico.execute(assemble(program(nops)), out=tmp_path / str(nops), **options).run for nops in (0, 1))
    assert [(row["operation"], row["run"], row["cycles"]) for row in support.rows_of(old.path)] == [
        (SIGN, "1", "10"),
        (SIGN, "2", "10"),
        ("keygen", "1", "2"),
    ]
    assert old.record.clock_mhz == 6.5  # the ring oscillator's
    worse = [row for row in pqpico.compare(old, new).rows if row.verdict != "same"]
    assert [(row.operation, row.basis, row.old, row.new, row.verdict) for row in worse] == [
        (SIGN, "paired", 10, 11, "worse")
    ]
    assert [(row.scheme, row.operation) for row in pqpico.reconcile(old, "paper").rows] == [("ml-kem-512", "keygen")]
    page = pqpico.report(old, out=tmp_path / "report.html").read_text()
    assert SIGN in page
    assert "No answer was checked" in page


def test_nothing_is_saved_if_a_function_went_unmeasured(assemble, tmp_path):
    result = pqpico.execute(assemble(program()), measure=[SIGN, SIGN_CHAR], out=tmp_path / "run")
    assert (result.passed, result.run, (tmp_path / "run").exists()) == (False, None, False)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"measure": "crypto::sign"}, r"several functions .* crypto::sign\(char\); crypto::sign\(int\)"),
        ({"measure": "app::chek"}, "Did you mean app::check"),
        ({"measure": [RUST, "app::check"]}, "are the same function"),
        ({"cycle_budget": 100}, "is for measured calls"),
        ({"cycle_budget": [f"{SIGN}=1", f"{SIGN}=2"]}, "given twice"),
        ({"stack_budget": f"{SIGN}=lots"}, "--stack-budget: "),
        ({"out": "run"}, "needs --measure"),
        ({"label": "a=b:c:d"}, "needs --out"),
        ({"measure": SIGN, "out": "run", "label": f"{SIGN}=keygen"}, "must be of the form"),
        ({"measure": SIGN, "out": "run", "label": f"{SIGN}=ml-kem-512:clean:sign"}, "sign"),
        ({"save_flash": "flash.hex"}, "ends in .uf2 or .bin"),
        ({"port": "spi"}, "Choose from: both, uart, usb"),
        ({"input": bytes(2**24 + 1)}, "--input is 16,777,217 bytes"),
    ],
)
def test_a_wrong_option_is_refused_by_name(assemble, tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(pqpico.InputError, match=cause):
        pqpico.execute(assemble(program()), **options)


def test_faults_and_profiles_have_demangled_names(assemble, execute):
    assert (
        "HardFault in crypto::sign(char) ("
        in execute(assemble(program().replace(f"bl {RUST}", f"bl {SIGN_CHAR}"))).error
    )
    profile = pqpico.execute(assemble(program()), profile=True).profile
    assert {"crypto::sign(int)", "app::check"} <= {function.name for function in profile.functions}


def test_two_programs_cannot_both_start_in_sram(assemble):
    with pytest.raises(pqpico.InputError, match="both start in SRAM"):
        Firmware.read(assemble(program()), assemble(program()))


@pytest.mark.parametrize(("room", "warnings"), [(24, 0), (16, 1)])
def test_a_stack_that_leaves_its_region_is_warned_of(assemble, execute, room, warnings):
    start = f"""
    .global __StackTop, __StackBottom
    .equ __StackTop, 0x20030000
    .equ __StackBottom, __StackTop - {room}
    function _start
        ldr r0, =__StackTop
        msr msp, r0
    """
    result = execute(assemble(program().replace("function _start", start)), RUST)
    warning = "Core 0's stack reached 24 bytes, and the linker gave it 16. It may have overwritten what lies below."
    assert result.warnings == [warning] * warnings
