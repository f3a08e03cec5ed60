"""The flash chip's commands, through the SSI's FIFOs. Times are those of the W25Q16JV's datasheet."""

import pytest

from tests.renode.chip import StoppedError
from tests.renode.test_peripherals import FLASH, UNCACHED_FLASH, set_up_xip

pytestmark = pytest.mark.xdist_group("peripherals")

PROGRAM, READ, READ_STATUS, WRITE_ENABLE, ERASE_SECTOR = 0x02, 0x03, 0x05, 0x06, 0x20
BUSY_AND_WRITE_ENABLED = 3
SELECTED, DESELECTED = 2, 3
TRANSMIT_LINE, RECEIVE_LINE = 38, 39
BYTE_CYCLES = 8 * 2


def set_up_commands(chip, **control):
    set_up_xip(chip)
    chip.write("SSI SSIENR", 0)
    chip.set("SSI CTRLR0", **{"SPI_FRF": 0, "DFS_32": 7, "TMOD": 0} | control)
    chip.write("SSI SSIENR", 1)


def command(chip, code, address=None, data=b""):
    """Returns what the chip sends during the data."""
    chip.set("IO_QSPI GPIO_QSPI_SS_CTRL", OUTOVER=SELECTED)
    head, replies = bytes([code]) + (b"" if address is None else address.to_bytes(3)), []
    for byte in head + data:
        chip.write("SSI DR0", byte)
        chip.wait(cycles=BYTE_CYCLES)
        replies.append(chip.read("SSI DR0"))
    chip.set("IO_QSPI GPIO_QSPI_SS_CTRL", OUTOVER=DESELECTED)
    return bytes(replies[len(head) :])


def write(chip, code, address, data=b""):
    command(chip, WRITE_ENABLE)
    command(chip, code, address, data)
    chip.wait(us=45_000)


@pytest.fixture
def flash(chip):
    """The chip, set up for commands, with its first sector erased."""
    set_up_commands(chip)
    write(chip, ERASE_SECTOR, 0)
    return chip


def test_programming_only_clears_bits_and_wraps_within_its_page(flash):
    write(flash, PROGRAM, 0x1FE, b"\x0f\x3c\x55")
    write(flash, PROGRAM, 0x1FF, b"\xf0")
    assert command(flash, READ, 0x1FD, bytes(4)) == b"\xff\x0f\x30\xff"
    assert command(flash, READ, 0x100, bytes(2)) == b"\x55\xff"


def test_a_write_needs_a_write_enable_and_a_whole_command(flash):
    command(flash, PROGRAM, 0, b"\0")
    write(flash, PROGRAM, 1, b"\0")
    command(flash, PROGRAM, 2, b"\0")
    write(flash, ERASE_SECTOR, 0, b"\0")
    assert command(flash, READ, 0, bytes(3)) == b"\xff\0\xff"
    command(flash, 0x04)
    assert command(flash, READ_STATUS, data=b"\0") == b"\0"


@pytest.mark.parametrize(("code", "size"), [(ERASE_SECTOR, 0x1000), (0x52, 0x8000), (0xD8, 0x10000)])
def test_an_erase_covers_the_block_that_has_its_address(flash, code, size):
    for address in (size - 1, size, 2 * size - 1, 2 * size):
        write(flash, PROGRAM, address, b"\0")
    write(flash, code, size + 5)
    flash.wait(us=150_000)
    assert [command(flash, READ, address, bytes(2)) for address in (size - 1, 2 * size - 1)] == [b"\0\xff", b"\xff\0"]


@pytest.mark.parametrize(
    ("code", "address", "data", "typical_us"),
    [
        (PROGRAM, 0, b"\0", 400),
        (ERASE_SECTOR, 0, b"", 45_000),
        (0x52, 0, b"", 120_000),
        (0xD8, 0, b"", 150_000),
        (0xC7, None, b"", 5_000_000),
        (0x31, None, b"\2", 10_000),
    ],
)
def test_a_write_keeps_the_chip_busy_for_its_typical_time(flash, code, address, data, typical_us):
    command(flash, WRITE_ENABLE)
    command(flash, code, address, data)
    flash.wait(us=typical_us - 8)
    assert command(flash, READ_STATUS, data=b"\0")[0] == BUSY_AND_WRITE_ENABLED
    flash.wait(us=4)
    assert command(flash, READ_STATUS, data=b"\0")[0] == 0


def test_a_busy_chip_cannot_be_read_or_written_and_a_reset_does_not_reach_it(flash):
    command(flash, WRITE_ENABLE)
    command(flash, PROGRAM, 0, b"\x12")
    command(flash, PROGRAM, 1, b"\x34")
    flash.start()
    set_up_xip(flash)
    with pytest.raises(StoppedError, match="while it was busy writing"):
        flash.ask("read", FLASH)
    flash.wait(us=400)
    assert flash.ask("read", FLASH) == 0xFFFFFF12


def test_a_rewritten_word_cannot_be_read_from_the_cache_until_that_is_flushed(flash):
    set_up_xip(flash)
    assert flash.ask("read", FLASH) == flash.ask("read", FLASH + 4) == 0xFFFFFFFF
    set_up_commands(flash)
    write(flash, PROGRAM, 0, b"\0")
    set_up_xip(flash)
    assert (flash.ask("read", UNCACHED_FLASH), flash.ask("read", FLASH + 4)) == (0xFFFFFF00, 0xFFFFFFFF)
    with pytest.raises(StoppedError, match="not flushed"):
        flash.ask("read", FLASH)
    flash.write("XIP_CTRL FLUSH", 1)
    assert flash.ask("read", FLASH) == 0xFFFFFF00


def test_write_protection_and_unknown_commands_are_refused(flash):
    with pytest.raises(StoppedError, match="flash command 0xb9 is not modelled"):
        command(flash, 0xB9)
    flash.set("IO_QSPI GPIO_QSPI_SS_CTRL", OUTOVER=DESELECTED)
    flash.read("SSI DR0")
    with pytest.raises(StoppedError, match="write protection"):
        write(flash, 0x01, None, b"\x1c")
    command(flash, 0x04)


def test_frames_take_their_bits_and_the_chip_is_deselected_when_they_run_out(chip):
    set_up_commands(chip)
    for byte in (0x9F, 0, 0, 0):
        chip.write("SSI DR0", byte)
    chip.wait(cycles=4 * BYTE_CYCLES - 1)
    assert [chip.read(f"SSI {name}") for name in ("TXFLR", "RXFLR", "SR.BUSY")] == [0, 3, 1]
    chip.wait(cycles=1)
    assert (chip.read("SSI SR.BUSY"), [chip.read("SSI DR0") for _ in range(4)]) == (0, [0, 0xEF, 0x40, 0x15])
    chip.write("SSI DR0", 0)  # within the same command, this would bring 0xEF again
    chip.wait(cycles=BYTE_CYCLES)
    assert chip.read("SSI DR0") == 0


@pytest.mark.parametrize(
    ("control", "start", "first_clocks", "word_clocks"),
    [({"SPI_FRF": 2}, 8 << 8 | 0xA0, 8 + 4, 8), ({"SPI_FRF": 0}, READ << 24 | 8, 32, 32)],
)
def test_a_bulk_read_paces_dma(flash, control, start, first_clocks, word_clocks):
    write(flash, PROGRAM, 8, b"abcdefgh")
    set_up_commands(flash, DFS_32=31, TMOD=3, **control)
    flash.write("SSI SSIENR", 0)
    flash.write("SSI CTRLR1", 1)
    flash.set("SSI DMACR", RDMAE=1, TDMAE=1)
    flash.write("SSI SSIENR", 1)
    assert flash.ask("requests", TRANSMIT_LINE) == 1
    flash.write("SSI DR0", start)
    ready = []
    for cycles in (2 * (first_clocks + word_clocks) - 1, 1, 1000):
        flash.wait(cycles=cycles)
        ready.append(flash.ask("requests", RECEIVE_LINE))
    assert ready == [0, 1, 2]
    assert b"".join(flash.read("SSI DR0").to_bytes(4) for _ in range(2)) == b"abcdefgh"
