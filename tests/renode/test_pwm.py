"""PWM against RP2040 datasheet 4.5."""

import pytest

from tests.renode.chip import PWM, SIO, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

PWM_IRQ = 4


def start(chip, top, a=0, b=0, divisor=1, **control):
    """Slice 1, on GPIO 2 and 3. It counts 1 in the next cycle, if it does not divide."""
    chip.select(PWM, 2, 3)
    chip.write("PWM CH1_TOP", top)
    chip.write("PWM CH1_CC", a | b << 16)
    chip.write("PWM CH1_DIV", int(divisor * 16))
    chip.set("PWM CH1_CSR", EN=1, **control)


@pytest.mark.parametrize(
    ("settings", "pin", "period"),
    [
        ({"top": 4, "a": 2}, 2, "11000"),
        ({"top": 4, "b": 3, "B_INV": 1}, 3, "00011"),
        ({"top": 4, "a": 0}, 2, "0"),
        ({"top": 4, "a": 5}, 2, "1"),
        ({"top": 3, "a": 1, "PH_CORRECT": 1}, 2, "10000001"),
        ({"top": 2, "a": 1, "divisor": 3}, 2, "111000000"),
        ({"top": 1, "a": 1, "divisor": 2.5}, 2, "11100"),
    ],
)
@pytest.mark.parametrize("every", [1, 1009])
def test_the_waveform_is_the_same_however_seldom_it_is_read(chip, settings, pin, period, every):
    start(chip, **settings)
    assert chip.waveform(pin, 30, every) == "".join(period[sample * every % len(period)] for sample in range(1, 31))


def test_a_new_level_and_top_wait_for_the_wrap(chip):
    start(chip, top=19, a=15)
    chip.write("PWM CH1_CC", 1)
    chip.write("PWM CH1_TOP", 2)
    count = chip.read("PWM CH1_CTR")
    assert chip.waveform(2, 19 - count + 6) == "1" * (14 - count) + "0" * 5 + "100100"


def test_one_register_starts_slices_together(chip):
    chip.write("PWM EN", 0b10000001)
    chip.wait(cycles=1000)
    assert chip.sample(1, "PWM CH0_CTR", "PWM CH7_CTR", "PWM CH7_CSR", "PWM CH1_CTR") == [[1001, 1001, 1, 0]]
    chip.write("PWM CH7_CSR", 0)
    assert chip.read("PWM EN") == 1


@pytest.mark.parametrize(("phase_correct", "cycles"), [(0, 30), (1, 60)])
def test_the_wrap_interrupts_on_its_cycle(chip, phase_correct, cycles):
    chip.write("PWM INTE", 0b10)
    start(chip, top=9, divisor=3, PH_CORRECT=phase_correct)
    assert chip.cycles_until_pending(PWM_IRQ, most=70) == cycles + 1
    chip.write("PWM INTR", 0b10)
    assert not chip.is_pending(PWM_IRQ)


@pytest.mark.parametrize(("mode", "count"), [(1, 300), (2, 10), (3, 10)], ids=["high", "rises", "falls"])
def test_a_slice_measures_another_over_a_wire(chip, mode, count):
    chip.wire(2, 5)
    chip.set("PWM CH2_CSR", DIVMODE=mode, EN=1)
    chip.select(PWM, 5)
    start(chip, top=99, a=30)
    chip.wait(cycles=50)
    (before,), (after,) = chip.sample(2, "PWM CH2_CTR", every=1000)
    assert after - before == count


def test_a_pin_that_is_not_the_slices_is_not_its_input(chip):
    chip.select(SIO, 5)
    chip.set("PADS_BANK0 GPIO5", PUE=1, PDE=0)
    chip.set("PWM CH2_CSR", DIVMODE=1, EN=1)
    chip.wait(cycles=100)
    assert chip.read("PWM CH2_CTR") == 0


@pytest.mark.parametrize(("field", "moved"), [("PH_ADV", 1), ("PH_RET", -1)])
def test_the_phase_moves_by_one_count(chip, field, moved):
    for number in (0, 1):
        chip.set(f"PWM CH{number}_DIV", INT=2)
    chip.write("PWM EN", 0b11)
    chip.set("PWM CH0_CSR", **{field: 1})
    ((shifted, plain),) = chip.sample(1, "PWM CH0_CTR", "PWM CH1_CTR", every=100)
    assert shifted - plain == moved


def test_a_stopped_slice_keeps_its_outputs_until_it_is_advanced(chip):
    chip.select(PWM, 0)
    chip.write("PWM CH0_CC", 2)
    levels = chip.waveform(0, 1)
    for _ in range(2):
        chip.set("PWM CH0_CSR", PH_ADV=1)
        levels += chip.waveform(0, 1)
    assert levels == "010"
    with pytest.raises(StoppedError, match="retarding a slice that is stopped"):
        chip.set("PWM CH0_CSR", PH_RET=1)


def test_stopping_the_clock_of_a_running_slice_is_refused(chip):
    start(chip, top=9)
    with pytest.raises(StoppedError, match=r"WAKE_EN0\.CLK_SYS_PWM"):
        chip.set("CLOCKS WAKE_EN0", CLK_SYS_PWM=0)
