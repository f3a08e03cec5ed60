"""SPI against the PL022's description in RP2040 datasheet 4.4."""

import pytest

from tests.renode.chip import SPI, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

SPI0_IRQ = 18
RX, SELECT, CLOCK, TX = range(16, 20)


def set_up(chip, words=(), bits=8, half_bit=1, loops=0, **format_):
    """The frames start in the next cycle."""
    chip.select(SPI, RX, SELECT, CLOCK, TX)
    chip.write("SPI0 SSPCPSR", 2)
    chip.set("SPI0 SSPCR0", DSS=bits - 1, SCR=half_bit - 1, **format_)
    for word in words:
        chip.write("SPI0 SSPDR", word)
    chip.set("SPI0 SSPCR1", SSE=1, LBM=loops)


def received(chip):
    words = []
    while chip.read("SPI0 SSPSR.RNE"):
        words.append(chip.read("SPI0 SSPDR"))
    return words


@pytest.mark.parametrize("polarity", [0, 1])
@pytest.mark.parametrize(
    ("phase", "select", "clock", "data"),
    [
        (0, "0000000000100000000001", "0010101010000101010100", "0110011111000011000000"),
        (1, "0000000000000000001111", "0101010101010101000000", "0110011110011000000000"),
    ],
)
def test_two_frames_as_the_datasheet_draws_them(chip, polarity, phase, select, clock, data):
    set_up(chip, [0b1011, 0b0100], bits=4, SPO=polarity, SPH=phase)
    rows = chip.sample(len(select), *(f"IO_BANK0 GPIO{pin}_STATUS" for pin in (SELECT, CLOCK, TX)))
    flips = (0, polarity, 0)
    assert ["".join(str(row[index] >> 17 & 1 ^ flips[index]) for row in rows) for index in range(3)] == [
        select,
        clock,
        data,
    ]


@pytest.mark.parametrize(("up", "word"), [(0, 0), (1, 0xFFF)])
def test_with_nothing_on_the_bus_it_receives_the_level_of_the_pull(chip, up, word):
    chip.set(f"PADS_BANK0 GPIO{RX}", PUE=up, PDE=1 - up)
    set_up(chip, [0x123, 0x456], bits=12)
    chip.wait(cycles=100)
    assert (received(chip), chip.read("SPI0 SSPSR.BSY")) == ([word, word], 0)


@pytest.mark.parametrize("phase", [0, 1])
@pytest.mark.parametrize("wired", [False, True], ids=["loopback", "a wire"])
def test_words_come_back(chip, wired, phase):
    if wired:
        chip.wire(TX, RX)
    set_up(chip, [0xA5C3, 0x0001, 0x8000], bits=16, loops=int(not wired), SPH=phase)
    chip.wait(cycles=200)
    assert received(chip) == [0xA5C3, 0x0001, 0x8000]


def test_the_fourth_word_interrupts_on_its_cycle(chip):
    chip.set("SPI0 SSPIMSC", RXIM=1)
    set_up(chip, range(4), half_bit=3)
    # Three frames of 19 half bits, and 16 to the last capture; a cycle to start, and one to the core.
    assert chip.cycles_until_pending(SPI0_IRQ, most=250) == 3 * (3 * 19 + 16) + 2


def test_a_word_that_is_left_times_out_after_32_bits(chip):
    chip.set("SPI0 SSPIMSC", RTIM=1)
    set_up(chip, [1])
    assert chip.cycles_until_pending(SPI0_IRQ, most=100) == 16 + 64 + 2
    chip.read("SPI0 SSPDR")
    assert not chip.is_pending(SPI0_IRQ)


def test_a_ninth_word_overruns(chip):
    set_up(chip, range(8), loops=1)
    chip.wait(cycles=200)
    chip.write("SPI0 SSPDR", 8)
    chip.wait(cycles=20)
    assert (chip.read("SPI0 SSPRIS.RORRIS"), received(chip)) == (1, list(range(8)))
    chip.set("SPI0 SSPICR", RORIC=1)
    assert chip.read("SPI0 SSPRIS.RORRIS") == 0


def test_a_slave_waits_for_ever_and_is_refused_once_a_wire_clocks_it(chip):
    chip.select(SPI, 9, 10)
    chip.wire(CLOCK, 10)
    chip.set("SPI1 SSPCR1", MS=1, SSE=1)
    chip.write("SPI1 SSPDR", 1)
    chip.wait(cycles=1000)
    assert chip.read("SPI1 SSPSR.TFE") == 0
    set_up(chip, [1])
    chip.wait(cycles=10)
    with pytest.raises(StoppedError, match=r"SPI1 SSPCR1\.MS"):
        chip.read("SPI1 SSPSR")
