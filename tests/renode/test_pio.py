"""PIO against RP2040 datasheet chapter 3, where test_pio_reference.py cannot compare it."""

import pytest

from tests.renode import pio
from tests.renode.chip import PIO0, PIO1, PWM, StoppedError
from tests.renode.pio import NOP, PINDIRS, PINS, X, Y, delay, in_, irq, jmp, mov, out, pull, push, set_, wait

pytestmark = pytest.mark.xdist_group("peripherals")

PIO0_IRQ = 7


def outputs(chip, cycles):
    return [pins for (pins,) in chip.sample(cycles, "PIO0 DBG_PADOUT")]


def give(chip, *words):
    for word in words:
        chip.write("PIO0 TXF0", word)


@pytest.mark.parametrize(
    ("whole", "fraction", "levels"), [(1, 0, "1010101010"), (3, 0, "1110001110"), (2, 128, "1100011000")]
)
def test_the_divider_spaces_the_ticks(chip, whole, fraction, levels):
    chip.select(PIO0, 0)
    pio.force(chip, set_(PINDIRS, 1))
    pio.load(chip, set_(PINS, 1), set_(PINS, 0), INT=whole, FRAC=fraction)
    pio.start(chip)
    assert chip.waveform(0, 10) == levels


def test_a_divisor_of_zero_is_65536(chip):
    pio.load(chip, set_(PINS, 1), set_(PINS, 2), INT=0)
    pio.start(chip)
    chip.wait(cycles=65535)
    assert outputs(chip, 2) == [1, 2]


def test_a_machine_drives_only_the_pins_of_its_own_block(chip):
    chip.select(PIO0, 0)
    chip.select(PIO1, 1)
    pio.force(chip, set_(PINDIRS, 7), set_(PINS, 7))
    assert [chip.waveform(pin, 1) for pin in range(3)] == ["1", "0", "0"]


def test_a_disabled_machine_keeps_its_place_in_a_delay(chip):
    pio.load(chip, set_(PINS, 1) | delay(5), set_(PINS, 2))
    pio.start(chip)
    chip.wait(cycles=3)
    chip.write("PIO0 CTRL", 0)
    chip.wait(cycles=100)
    chip.write("PIO0 CTRL", 1)
    assert outputs(chip, 4) == [1, 1, 1, 2]


def test_a_long_countdown_ends_on_its_cycle_and_can_be_read_on_the_way(chip):
    pio.load(chip, pull(), mov(X, pio.OSR), jmp(2, pio.X_DOWN) | delay(2), set_(PINS, 1))
    give(chip, 10**9)
    pio.start(chip)
    chip.wait(cycles=2 + 3 * 1000)
    pio.force(chip, mov(pio.ISR, X), push())  # each takes one of the machine's ticks
    assert pio.drain(chip) == [10**9 - 1000]
    chip.wait(cycles=3 * (10**9 - 1000 + 1) - 1)
    assert outputs(chip, 2) == [0, 1]


def test_autopull_costs_a_cycle_only_when_the_osr_was_already_empty(chip):
    pio.load(chip, out(PINS, 4), AUTOPULL=1, PULL_THRESH=8, OUT_COUNT=4)
    give(chip, 0x21, 0x43)
    pio.start(chip)
    assert outputs(chip, 7) == [0, 1, 2, 3, 4, 4, 4]
    assert chip.read("PIO0 FDEBUG.TXSTALL") == 1
    give(chip, 0x65)
    assert outputs(chip, 3) == [4, 5, 6]


def test_autopull_refills_during_a_delay_and_then_pull_does_nothing(chip):
    pio.load(chip, NOP | delay(9), pull(), out(PINS, 4), AUTOPULL=1, OUT_COUNT=4)
    pio.start(chip)
    chip.wait(cycles=3)
    give(chip, 5, 6)
    assert chip.sample(1, "PIO0 FLEVEL") == [[1]]
    assert outputs(chip, 8) == [0] * 7 + [5]


def test_a_stall_flag_comes_back_while_the_machine_is_stalled(chip):
    pio.load(chip, pull())
    pio.start(chip)
    chip.wait(cycles=10)
    chip.write("PIO0 FDEBUG", -1)
    assert chip.sample(1, "PIO0 FDEBUG") == [[1 << 24]]


def test_if_full_and_if_empty_need_no_automatic_push_or_pull(chip):
    program = (pull(if_empty=1), out(X, 4), in_(X, 4), push(if_full=1))
    pio.load(chip, *program, PULL_THRESH=8, PUSH_THRESH=12, IN_SHIFTDIR=0)
    give(chip, 0x21, 0x43, 0x65)
    pio.start(chip)
    chip.wait(cycles=100)
    assert pio.drain(chip) == [0x123, 0x456]


def test_an_in_that_cannot_push_loses_nothing(chip):
    pio.load(chip, jmp(1, pio.X_DOWN), in_(X, 8), AUTOPUSH=1, PUSH_THRESH=8, IN_SHIFTDIR=0)
    pio.start(chip)
    chip.wait(cycles=100)
    first = pio.drain(chip)
    chip.wait(cycles=100)
    assert first + pio.drain(chip) == list(range(255, 247, -1))


def test_an_out_of_32_bits_empties_the_osr(chip):
    give(chip, 0xDEADBEEF)
    pio.force(chip, pull(), out(X, 32), in_(pio.OSR, 32), push(), in_(X, 32), push())
    assert pio.drain(chip) == [0, 0xDEADBEEF]


@pytest.mark.parametrize(("joined", "levels", "status"), [(0, 4, 0x00010100), (1, 8, 0x00010101)])
def test_a_joined_fifo_has_eight_words_and_leaves_the_other_none(chip, joined, levels, status):
    give(chip, 99)
    chip.set("PIO0 SM0_SHIFTCTRL", FJOIN_RX=1)  # which flushes it
    chip.set("PIO0 SM0_SHIFTCTRL", FJOIN_RX=0, FJOIN_TX=joined)
    give(chip, *range(levels))
    assert (chip.read("PIO0 FLEVEL"), chip.read("PIO0 FSTAT") & 0x01010101, chip.read("PIO0 FDEBUG")) == (
        levels,
        status,
        0,
    )
    give(chip, 99)
    chip.read("PIO0 RXF0")
    assert chip.read("PIO0 FDEBUG") == 1 << 16 | 1 << 8


def test_an_executed_instruction_takes_the_next_tick_and_keeps_only_its_own_delay(chip):
    pio.load(chip, pull(), out(pio.EXEC, 16) | delay(7), set_(PINS, 2))
    give(chip, set_(PINS, 1) | delay(2))
    pio.start(chip)
    assert outputs(chip, 6) == [0, 0, 1, 1, 1, 2]


def test_a_forced_instruction_ignores_the_divider_and_may_stall(chip):
    chip.set("PIO0 SM0_CLKDIV", INT=1000)
    pio.force(chip, set_(PINS, 3) | delay(31), wait(1, pio.FLAG, 5))
    chip.wait(cycles=10)
    assert (chip.read("PIO0 DBG_PADOUT"), chip.read("PIO0 SM0_EXECCTRL.EXEC_STALLED")) == (3, 1)
    chip.write("PIO0 IRQ_FORCE", 1 << 5)
    chip.wait(cycles=1)
    assert (chip.read("PIO0 IRQ"), chip.read("PIO0 SM0_EXECCTRL.EXEC_STALLED")) == (0, 0)


def test_fstat_shows_a_forced_instruction_only_to_the_second_load_after_it(chip):
    chip.write("PIO0 SM0_INSTR", push())
    assert [status >> 8 & 1 for (status,) in chip.sample(2, "PIO0 FSTAT", every=2)] == [1, 0]


def test_a_restart_ends_a_delay_and_clears_the_isr_but_not_x(chip):
    pio.load(chip, set_(X, 5), in_(X, 32) | delay(31), push(), in_(X, 32), push() | delay(31))
    pio.start(chip)
    chip.wait(cycles=4)
    chip.write("PIO0 CTRL", 0x11)
    chip.wait(cycles=3)
    assert pio.drain(chip) == [0, 5]


def test_a_range_of_pins_wraps_from_31_to_0(chip):
    chip.set("PIO0 SM0_PINCTRL", SET_BASE=29)
    pio.force(chip, set_(PINS, 0b10111))
    assert chip.read("PIO0 DBG_PADOUT") == 1 << 29 | 0b10


def test_machines_meet_at_a_flag_a_cycle_after_it_changes(chip):
    pio.load(chip, NOP | delay(1), irq(0, waits=1), set_(PINS, 1), jmp(3), SET_COUNT=1)
    pio.load(chip, wait(1, pio.FLAG, 0), set_(PINS, 1), jmp(6), at=4, machine=1, SET_BASE=1, SET_COUNT=1)
    pio.start(chip, 0b11)
    # Cycle 3 sets the flag. In 4, machine 1 sees and clears it. In 5, machine 0 sees that.
    assert outputs(chip, 6) == [0, 0, 0, 0, 2, 3]


@pytest.mark.parametrize(("sticky", "expected"), [(0, [1, 2, 2, 2, 2]), (1, [1, 2, 1, 1, 1])])
def test_the_higher_machine_wins_a_pin_but_a_sticky_one_takes_it_back(chip, sticky, expected):
    pio.load(chip, set_(PINS, 1), jmp(1), OUT_STICKY=sticky)
    pio.load(chip, NOP, set_(PINS, 2), jmp(4), at=2, machine=1)
    pio.start(chip, 0b11)
    assert outputs(chip, 5) == expected


def test_a_bit_of_the_data_can_enable_an_out(chip):
    pio.load(chip, out(PINS, 4), AUTOPULL=1, OUT_COUNT=3, INLINE_OUT_EN=1, OUT_EN_SEL=3)
    give(chip, 0xB29)
    pio.start(chip)
    assert outputs(chip, 4) == [0, 1, 1, 3]


@pytest.mark.parametrize(("bypassed", "bits"), [(0, 0b00011111), (1, 0b01111111)])
def test_a_machine_reads_its_own_pin_two_cycles_later_through_the_synchroniser(chip, bypassed, bits):
    chip.select(PIO0, 0)
    chip.write("PIO0 INPUT_SYNC_BYPASS", bypassed)
    pio.force(chip, set_(PINDIRS, 1))
    pio.load(chip, in_(PINS, 1) | delay(0x10), SIDESET_COUNT=1, AUTOPUSH=1, PUSH_THRESH=8, IN_SHIFTDIR=0)
    pio.start(chip)
    chip.wait(cycles=8)
    assert pio.drain(chip) == [bits]


def test_a_stalled_machine_wakes_for_a_pwm_edge_and_interrupts_on_time(chip):
    chip.select(PWM, 2)
    chip.write("PWM CH1_CC", 40)
    pio.load(chip, wait(1, pio.GPIO, 2), wait(0, pio.GPIO, 2), irq(1))
    chip.set("PIO0 IRQ1_INTE", SM1=1)
    pio.start(chip)
    chip.set("PWM CH1_CSR", EN=1)
    # The fall; three cycles until the WAIT sees it; the IRQ; a cycle to the core.
    assert chip.cycles_until_pending(PIO0_IRQ + 1, most=60) == 40 + 3 + 1 + 1
    assert not chip.is_pending(PIO0_IRQ)


@pytest.mark.parametrize(("divisor", "cycles"), [(1, 11), (3, 31)])
def test_an_automatic_push_interrupts_on_time_with_no_one_looking(chip, divisor, cycles):
    pio.load(chip, in_(Y, 3), AUTOPUSH=1, INT=divisor)
    chip.set("PIO0 IRQ0_INTE", SM0_RXNEMPTY=1)
    pio.start(chip)
    assert chip.cycles_until_pending(PIO0_IRQ, most=40) == cycles + 1  # the eleventh IN fills the ISR


@pytest.mark.parametrize("word", [wait(0, 3, 0), in_(5, 1), push() | 1, mov(3, X), mov(X, X, 3), irq(0x80), set_(3, 0)])
def test_a_reserved_instruction_is_refused_by_name(chip, word):
    pio.load(chip, NOP, word)
    pio.start(chip)
    chip.wait(cycles=2)
    with pytest.raises(StoppedError, match=f"PIO0 state machine 0 met 0x{word:04x} at address 1"):
        chip.read("PIO0 FSTAT")
