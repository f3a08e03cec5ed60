"""The DMA, against RP2040 datasheet 2.5. No core runs: the tests program it through its registers."""

import binascii
import struct
import zlib

import pytest

from tests.renode import svd
from tests.renode.chip import SET, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

SOURCE, DESTINATION, BLOCKS = 0x20040000, 0x20041000, 0x20000000  # three banks
DATA = bytes(range(101, 165))
IRQ = 11
LATENCY_CYCLES = 2 + 1 + 1 + 1  # the start (an assumption, in docs/accuracy.md), a read, a write, and our look
TIMER0, PERMANENT = 0x3B, 0x3F


def poke(chip, address, data):
    for index, (word,) in enumerate(struct.iter_unpack("<I", data)):
        chip.ask("write", address + 4 * index, word)


def peek(chip, address, length):
    return b"".join(struct.pack("<I", chip.ask("read", address + offset)) for offset in range(0, length, 4))


def control(number=0, **fields):
    usual = {"EN": 1, "DATA_SIZE": 2, "INCR_READ": 1, "INCR_WRITE": 1, "TREQ_SEL": PERMANENT, "CHAIN_TO": number}
    layout = svd.find("DMA CH0_CTRL_TRIG").fields
    return sum(value * layout[name].lowest for name, value in (usual | fields).items())


def set_up(chip, count, number=0, source=SOURCE, destination=DESTINATION, **fields):
    for name, value in {"READ_ADDR": source, "WRITE_ADDR": destination, "TRANS_COUNT": count}.items():
        chip.write(f"DMA CH{number}_{name}", value)
    chip.write(f"DMA CH{number}_AL1_CTRL", control(number, **fields))


def copy(chip, count, **settings):
    set_up(chip, count, **settings)
    chip.write("DMA MULTI_CHAN_TRIGGER", 1)
    chip.wait(cycles=1000)


def cycles_until_idle(chip, number=0):
    start = chip.cycles
    while chip.read(f"DMA CH{number}_CTRL_TRIG.BUSY"):
        chip.wait(cycles=1)
        assert chip.cycles < start + 1000
    return chip.cycles - start


@pytest.fixture(autouse=True)
def _memory(chip):
    poke(chip, SOURCE, DATA)
    poke(chip, DESTINATION, bytes(len(DATA)))


@pytest.mark.parametrize("size", [0, 1, 2])
def test_a_channel_copies_and_then_raises_its_interrupt(chip, size):
    chip.write("DMA INTE0", 1)
    copy(chip, 12, DATA_SIZE=size)
    assert peek(chip, DESTINATION, 64) == DATA[: 12 << size].ljust(64, b"\0")
    assert (chip.read("DMA CH0_READ_ADDR") - SOURCE, chip.read("DMA CH0_TRANS_COUNT")) == (12 << size, 0)
    assert (chip.is_pending(IRQ), chip.is_pending(IRQ + 1), chip.read("DMA CH0_DBG_TCR")) == (True, False, 12)
    chip.write("DMA INTS0", 1)
    assert not chip.is_pending(IRQ)


@pytest.mark.parametrize(
    ("source", "destination", "each"),
    [(SOURCE, DESTINATION, 1), (SOURCE, SOURCE + 64, 2), (svd.find("WATCHDOG SCRATCH0").address, DESTINATION, 3)],
    ids=["between two banks", "within a bank", "from the APB"],
)
def test_a_transfer_takes_what_its_ports_allow(chip, source, destination, each):
    times = []
    for count in (4, 8):
        set_up(chip, count, source=source, destination=destination)
        chip.write("DMA MULTI_CHAN_TRIGGER", 1)
        times.append(cycles_until_idle(chip))
    assert times[1] - times[0] == 4 * each


def test_bytes_are_swapped(chip):
    copy(chip, 2, DATA_SIZE=1, BSWAP=1)
    copy(chip, 1, destination=DESTINATION + 4, BSWAP=1)
    assert peek(chip, DESTINATION, 8) == bytes(DATA[index] for index in (1, 0, 3, 2, 3, 2, 1, 0))


def test_a_ring_wraps_the_address_that_it_is_on(chip):
    copy(chip, 6, RING_SIZE=3)
    assert peek(chip, DESTINATION, 24) == DATA[:8] * 3
    copy(chip, 5, RING_SIZE=3, RING_SEL=1)
    assert peek(chip, DESTINATION, 8) == DATA[16:20] + DATA[12:16]


def test_one_channel_feeds_another_with_control_blocks_until_a_null(chip):
    poke(chip, BLOCKS, struct.pack("<6I", 2, SOURCE + 32, 1, SOURCE, 0, 0))
    set_up(chip, 0, number=1, CHAIN_TO=0, IRQ_QUIET=1)
    registers = svd.find("DMA CH1_AL3_TRANS_COUNT").address
    copy(chip, 2, source=BLOCKS, destination=registers, RING_SIZE=3, RING_SEL=1, IRQ_QUIET=1)
    assert (peek(chip, DESTINATION, 16), chip.read("DMA INTR")) == (DATA[32:40] + DATA[:4] + bytes(4), 0b10)


def test_a_timer_paces_a_channel(chip):
    chip.set("DMA TIMER0", X=3, Y=50)
    set_up(chip, 12, TREQ_SEL=TIMER0)
    chip.write("DMA MULTI_CHAN_TRIGGER", 1)
    assert 11 * 50 / 3 < cycles_until_idle(chip) - LATENCY_CYCLES <= 12 * 50 / 3


def test_a_channel_pauses_while_it_is_disabled_and_an_abort_ends_it(chip):
    chip.set("DMA TIMER0", X=1, Y=100)
    copy(chip, 16, TREQ_SEL=TIMER0)
    chip.wait(cycles=50)
    chip.write("DMA CH0_AL1_CTRL", control(TREQ_SEL=TIMER0, EN=0))
    chip.wait(cycles=1000)
    assert (chip.read("DMA CH0_TRANS_COUNT"), chip.read("DMA CH0_CTRL_TRIG.BUSY")) == (6, 1)
    chip.write("DMA CH0_AL1_CTRL", 1, SET)
    chip.wait(cycles=200)
    assert chip.read("DMA CH0_TRANS_COUNT") == 4
    chip.write("DMA CHAN_ABORT", 1)
    chip.wait(cycles=1000)
    assert (chip.read("DMA CH0_CTRL_TRIG.BUSY"), chip.read("DMA INTR")) == (0, 0)
    assert peek(chip, DESTINATION, 64) == DATA[:48] + bytes(16)


def test_an_abort_with_transfers_in_flight_raises_the_interrupt_as_erratum_13_says(chip):
    set_up(chip, 1000, INCR_READ=0, INCR_WRITE=0)
    chip.write("DMA MULTI_CHAN_TRIGGER", 1)
    chip.wait(cycles=20)
    chip.write("DMA CHAN_ABORT", 1)
    assert chip.read("DMA CHAN_ABORT") == 1
    chip.wait(cycles=10)
    assert (chip.read("DMA CHAN_ABORT"), chip.read("DMA INTR")) == (0, 1)


def test_in_each_round_every_high_channel_has_a_turn_and_one_low_one(chip):
    for number in range(3):
        set_up(chip, 1000, number, INCR_READ=0, INCR_WRITE=0, HIGH_PRIORITY=int(number == 2))
    chip.write("DMA MULTI_CHAN_TRIGGER", 0b111)
    chip.wait(cycles=LATENCY_CYCLES - 1 + 400)
    assert [1000 - chip.read(f"DMA CH{number}_TRANS_COUNT") for number in range(3)] == [100, 100, 200]


@pytest.mark.parametrize(("side", "error"), [("source", "READ_ERROR"), ("destination", "WRITE_ERROR")])
def test_a_bus_error_halts_the_channel_and_raises_even_a_quiet_interrupt(chip, side, error):
    copy(chip, 100, IRQ_QUIET=1, **{side: svd.find("SIO CPUID").address})
    flags = [chip.read(f"DMA CH0_CTRL_TRIG.{name}") for name in ("BUSY", error, "AHB_ERROR")]
    assert (flags, chip.read("DMA INTR")) == ([0, 1, 1], 1)
    chip.write("DMA CH0_AL1_CTRL", chip.read("DMA CH0_AL1_CTRL"))
    assert chip.read("DMA CH0_CTRL_TRIG.AHB_ERROR") == 0


def test_an_unaligned_address_is_refused(chip):
    with pytest.raises(StoppedError, match="DMA channel 0's unaligned access"):
        copy(chip, 1, source=SOURCE + 1)


@pytest.mark.parametrize(
    ("size", "seed", "fields", "expected"),
    [
        (0, 0xFFFFFFFF, {"CALC": 1, "OUT_REV": 1, "OUT_INV": 1}, zlib.crc32(DATA)),
        (2, 0xFFFFFFFF, {"CALC": 1, "OUT_REV": 1, "OUT_INV": 1}, zlib.crc32(DATA)),
        (0, 0xFFFF, {"CALC": 2}, binascii.crc_hqx(DATA, 0xFFFF)),
        (2, 0xFFFF, {"CALC": 2, "BSWAP": 1}, binascii.crc_hqx(DATA, 0xFFFF)),
        (0, 0, {"CALC": 14}, int.from_bytes(DATA).bit_count() % 2),
        (1, 5, {"CALC": 15}, 5 + sum(struct.unpack("<32H", DATA))),
    ],
)
def test_the_sniffer_gives_the_standard_checksums(chip, size, seed, fields, expected):
    chip.write("DMA SNIFF_DATA", seed)
    chip.set("DMA SNIFF_CTRL", EN=1, **fields)
    copy(chip, len(DATA) >> size, DATA_SIZE=size, SNIFF_EN=1)
    assert chip.read("DMA SNIFF_DATA") == expected


def test_the_unstriped_alias_has_each_bank_in_one_piece(chip):
    poke(chip, 0x20000000, DATA)
    assert peek(chip, 0x21020000, 16) == b"".join(DATA[start : start + 4] for start in range(8, 64, 16))
    chip.ask("write", 0x21030004, 7)
    assert chip.ask("read", 0x2000001C) == 7


def test_the_flash_cache_is_memory_only_while_it_is_disabled(chip):
    with pytest.raises(StoppedError, match="the flash cache as SRAM while it is enabled"):
        chip.ask("read", 0x15000000)
    chip.set("XIP_CTRL CTRL", EN=0)
    copy(chip, 16, destination=0x15003FC0)
    assert peek(chip, 0x15003FC0, 64) == DATA
