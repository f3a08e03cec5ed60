"""The UART against the PL011's description in RP2040 datasheet 4.2."""

import pytest

from tests.renode.chip import UART, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

BIT_US = 10
UART0_IRQ = 20
EIGHT_BITS = {"WLEN": 3}


def set_up(chip, line=EIGHT_BITS, fifos=1, **control):
    """100,000 baud: 12 MHz / (16 * 7.5)."""
    chip.write("UART0 UARTIBRD", 7)
    chip.write("UART0 UARTFBRD", 32)
    chip.set("UART0 UARTLCR_H", FEN=fifos, **line)
    chip.set("UART0 UARTCR", **{"UARTEN": 1} | control)


def send(chip, data):
    for byte in data:
        while chip.read("UART0 UARTFR.TXFF"):
            chip.wait(us=BIT_US)
        chip.write("UART0 UARTDR", byte)


def microseconds_to_send(chip, data):
    start_us = chip.read("TIMER TIMERAWL")
    send(chip, data)
    while chip.read("UART0 UARTFR.BUSY"):
        chip.wait(us=2)
    return chip.read("TIMER TIMERAWL") - start_us


def received(chip):
    entries = []
    while not chip.read("UART0 UARTFR.RXFE"):
        entries.append(chip.read("UART0 UARTDR"))
    return entries


@pytest.mark.parametrize(
    ("line", "expected_us", "heard"),
    [
        ({"WLEN": 3}, 10_000, 0xFF),
        ({"WLEN": 3, "PEN": 1, "EPS": 1, "STP2": 1}, 12_000, 0xFF),
        ({"WLEN": 0}, 7_000, 0x1F),
        ({"WLEN": 1, "STP2": 1}, 9_000, 0x3F),
        ({"WLEN": 2, "PEN": 1}, 10_000, 0x7F),
    ],
    ids=["8N1", "8E2", "5N1", "6N2", "7O1"],
)
def test_a_hundred_characters_take_the_time_of_their_frames(chip, line, expected_us, heard):
    set_up(chip, line)
    assert 0 <= microseconds_to_send(chip, b"\xff" * 100) - expected_us <= 4
    assert chip.heard == bytes([heard] * 100)


def test_a_new_divisor_waits_for_a_write_of_the_line_control(chip):
    set_up(chip)
    chip.write("UART0 UARTIBRD", 15)
    chip.write("UART0 UARTFBRD", 0)
    assert microseconds_to_send(chip, b"a") == pytest.approx(100, abs=4)
    chip.set("UART0 UARTLCR_H")
    assert microseconds_to_send(chip, b"a") == pytest.approx(200, abs=4)


@pytest.mark.parametrize(
    ("register", "field", "holding"),
    [
        ("UART0 UARTCR", "UARTEN", 0),
        ("UART0 UARTCR", "TXE", 0),
        ("UART0 UARTLCR_H", "BRK", 1),
        ("CLOCKS CLK_PERI_CTRL", "ENABLE", 0),
        ("CLOCKS CLK_PERI_CTRL", "KILL", 1),
    ],
)
def test_bytes_wait_in_the_fifo_until_they_can_be_sent(chip, register, field, holding):
    set_up(chip)
    chip.set(register, **{field: holding})
    send(chip, b"late")
    chip.wait(us=1000)
    assert (chip.heard, chip.read("UART0 UARTFR.BUSY"), chip.read("UART0 UARTFR.TXFE")) == (b"", 1, 0)
    chip.set(register, **{field: 1 - holding})
    assert microseconds_to_send(chip, b"") == pytest.approx(400, abs=4)
    assert chip.heard == b"late"


def test_disabling_finishes_one_character_and_keeps_the_rest(chip):
    set_up(chip)
    send(chip, b"abc")
    chip.set("UART0 UARTCR", UARTEN=0)
    chip.wait(us=1000)
    chip.set("UART0 UARTCR", UARTEN=1)
    assert microseconds_to_send(chip, b"") == pytest.approx(200, abs=4)


@pytest.mark.parametrize(("fifos", "depth"), [(1, 32), (0, 1)])
def test_a_full_transmitter_loses_what_is_written(chip, fifos, depth):
    set_up(chip, fifos=fifos)
    for byte in range(40):
        chip.write("UART0 UARTDR", byte)
    assert chip.read("UART0 UARTFR.TXFF")
    assert chip.heard == bytes(range(depth + 1))  # one more is in the shift register


@pytest.mark.parametrize(("selection", "level"), list(enumerate([4, 8, 16, 24, 28])))
def test_the_transmit_interrupt_comes_when_the_fifo_falls_to_its_level(chip, selection, level):
    set_up(chip)
    chip.set("UART0 UARTIFLS", TXIFLSEL=selection)
    chip.set("UART0 UARTIMSC", TXIM=1)
    send(chip, bytes(33))
    chip.wait(us=100 * (32 - level) - 20)
    assert not chip.is_pending(UART0_IRQ)
    chip.wait(us=30)
    assert chip.is_pending(UART0_IRQ)
    chip.set("UART0 UARTICR", TXIC=1)
    assert not chip.is_pending(UART0_IRQ)


def test_loopback_takes_its_time_and_then_times_out_after_32_bits(chip):
    set_up(chip, {"WLEN": 2}, LBE=1)
    chip.set("UART0 UARTIMSC", RTIM=1)
    send(chip, b"\xc1")
    chip.wait(us=9 * BIT_US - 5)
    assert chip.read("UART0 UARTFR.RXFE")
    chip.wait(us=32 * BIT_US)
    assert not chip.is_pending(UART0_IRQ)
    chip.wait(us=BIT_US)
    assert chip.is_pending(UART0_IRQ)
    assert received(chip) == [0x41]
    assert not chip.is_pending(UART0_IRQ)


def test_loopback_overruns(chip):
    set_up(chip, LBE=1)
    microseconds_to_send(chip, range(34))
    assert [chip.read(f"UART0 {name}") for name in ("UARTFR.RXFF", "UARTRSR.OE", "UARTRIS.OERIS")] == [1, 1, 1]
    assert received(chip) == list(range(32))
    chip.write("UART0 UARTRSR", 0)
    microseconds_to_send(chip, b"a")
    assert (received(chip), chip.read("UART0 UARTRSR")) == ([1 << 11 | ord("a")], 0)


@pytest.mark.parametrize(("output", "input_"), [("RTS", "CTS"), ("DTR", "DSR"), ("OUT1", "DCD"), ("OUT2", "RI")])
def test_loopback_joins_the_modem_lines(chip, output, input_):
    set_up(chip, LBE=1, **{output: 1})
    assert chip.read(f"UART0 UARTFR.{input_}") == chip.read(f"UART0 UARTRIS.{input_}RMIS") == 1


def test_the_hosts_bytes_raise_interrupts_that_can_be_cleared_and_none_is_lost(chip):
    set_up(chip)
    chip.type(bytes(range(15)))
    assert chip.read("UART0 UARTRIS") == 1 << 6  # the timeout only: the level resets to 16
    chip.type(bytes(range(15, 100)))
    assert chip.read("UART0 UARTRIS.RXRIS") == chip.read("UART0 UARTFR.RXFF") == 1
    chip.write("UART0 UARTICR", 0x7FF)
    assert chip.read("UART0 UARTRIS") == 0
    assert received(chip) == list(range(100))
    assert chip.read("UART0 UARTRIS") == 0


def test_a_disabled_receiver_hears_nothing(chip):
    set_up(chip, RXE=0)
    chip.type(b"lost")
    assert received(chip) == []


def test_flow_control_follows_the_pins(chip):
    set_up(chip, CTSEN=1, RTSEN=1)
    with pytest.raises(StoppedError, match=r"UART0 UARTCR\.CTSEN"):
        send(chip, b"a")
    for pin in (2, 3):
        chip.set(f"IO_BANK0 GPIO{pin}_CTRL", FUNCSEL=UART)
    chip.set("PADS_BANK0 GPIO2", PUE=1, PDE=0)  # CTS and RTS are active low
    chip.wait(cycles=1)
    send(chip, b"held")
    assert (chip.heard, chip.read("UART0 UARTFR.CTS")) == (b"", 0)
    chip.set("PADS_BANK0 GPIO2", PUE=0, PDE=1)
    chip.wait(cycles=1)
    assert (chip.read("UART0 UARTFR.CTS"), chip.heard) == (1, b"held")
    assert chip.read("IO_BANK0 GPIO3_STATUS.OUTTOPAD") == 0
    chip.type(bytes(16))
    chip.read("UART0 UARTFR")
    assert chip.read("IO_BANK0 GPIO3_STATUS.OUTTOPAD") == 1


@pytest.mark.parametrize(("even", "stick", "parity"), [(1, 0, "1"), (0, 0, "0"), (1, 1, "0"), (0, 1, "1")])
def test_the_frame_can_be_read_on_the_pin(chip, even, stick, parity):
    chip.set("IO_BANK0 GPIO16_CTRL", FUNCSEL=UART)
    set_up(chip, {"WLEN": 1, "PEN": 1, "EPS": even, "SPS": stick})
    send(chip, [0b001101])
    chip.wait(us=BIT_US // 2)
    levels = ""
    for _ in range(10):
        levels += str(chip.read("SIO GPIO_IN") >> 16 & 1)
        chip.wait(us=BIT_US)
    assert levels == f"0101100{parity}11"
    chip.set("UART0 UARTLCR_H", BRK=1)
    chip.wait(us=1)
    assert chip.read("SIO GPIO_IN") == 0


def test_the_host_hears_only_what_passes_the_pin(chip):
    set_up(chip)
    chip.set("IO_BANK0 GPIO0_CTRL", FUNCSEL=UART)
    send(chip, b"a")
    chip.set("IO_BANK0 GPIO0_CTRL", OUTOVER=3)
    send(chip, b"b")
    assert chip.heard == b"a"
    chip.set("IO_BANK0 GPIO0_CTRL", OUTOVER=1)
    with pytest.raises(StoppedError, match=r"IO_BANK0 GPIO0_CTRL\.OUTOVER"):
        send(chip, b"c")


def wire_to_uart1(chip, **line):
    """UART0 sends on GPIO 0, and UART1 listens on GPIO 5 at the same baud rate."""
    chip.wire(0, 5)
    chip.select(UART, 0, 5)
    chip.write("UART1 UARTIBRD", 7)
    chip.write("UART1 UARTFBRD", 32)
    chip.set("UART1 UARTLCR_H", FEN=1, **line)
    chip.set("UART1 UARTCR", UARTEN=1)
    chip.wait(us=1)


@pytest.mark.parametrize(
    ("sent", "expected", "entries"),
    [
        ({"WLEN": 3}, {"WLEN": 3}, [0x35, 0x4A]),
        ({"WLEN": 3, "PEN": 1, "EPS": 1}, {"WLEN": 3, "PEN": 1}, [0x235, 0x24A]),
        ({"WLEN": 3}, {"WLEN": 2}, [0x135, 0x14A]),
    ],
    ids=["the same frame", "a parity error", "a framing error"],
)
def test_a_wire_carries_characters_to_the_other_uart(chip, sent, expected, entries):
    set_up(chip, sent)
    wire_to_uart1(chip, **expected)
    send(chip, b"\x35\x4a")
    chip.wait(us=25 * BIT_US)
    assert [chip.read("UART1 UARTDR") for _ in entries] == entries
    assert (chip.read("UART1 UARTRSR"), chip.read("UART1 UARTFR.RXFE")) == (entries[-1] >> 8, 1)


def test_a_break_on_the_wire_interrupts_in_the_middle_of_the_stop_bit(chip):
    set_up(chip)
    wire_to_uart1(chip, WLEN=3)
    chip.set("UART1 UARTIMSC", BEIM=1)
    chip.set("UART0 UARTLCR_H", BRK=1)
    chip.wait(us=9 * BIT_US + 4)
    assert not chip.is_pending(UART0_IRQ + 1)
    chip.wait(us=2)
    assert chip.is_pending(UART0_IRQ + 1)
    assert chip.read("UART1 UARTDR") == 0x500
