"""I2C against RP2040 datasheet 4.3. I2C0 is the master, on GPIO 4 and 5. I2C1 can be wired to it as a slave."""

import itertools

import pytest

from tests.renode.chip import I2C, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

I2C0_IRQ = 23
SDA, SCL = 4, 5
ADDRESS = 0x2A
READ, STOP, RESTART, FIRST = 1 << 8, 1 << 9, 1 << 10, 1 << 11
HIGH_CYCLES, LOW_CYCLES = 6 + 7 + 7, 13 + 1  # from the reset values, by 4.3.14.1
BYTE_CYCLES = 9 * (HIGH_CYCLES + LOW_CYCLES)


def set_up(chip, pulled_up=(SDA, SCL)):
    for pin in pulled_up:
        chip.set(f"PADS_BANK0 GPIO{pin}", PUE=1, PDE=0)
    chip.select(I2C, SDA, SCL)
    chip.write("I2C0 IC_TAR", ADDRESS)
    chip.write("I2C0 IC_ENABLE", 1)


def add_slave(chip, **control):
    for ours, theirs in ((6, SDA), (7, SCL)):
        chip.wire(ours, theirs)
    chip.select(I2C, 6, 7)
    chip.set("I2C1 IC_CON", MASTER_MODE=0, IC_SLAVE_DISABLE=0, **control)
    chip.write("I2C1 IC_SAR", ADDRESS)
    chip.write("I2C1 IC_ENABLE", 1)


def command(chip, *commands):
    for each in commands:
        chip.write("I2C0 IC_DATA_CMD", each)


def received(chip, block):
    return [chip.read(f"{block} IC_DATA_CMD") for _ in range(chip.read(f"{block} IC_RXFLR"))]


def decode(chip, cycles):
    """What an analyser would show: S for a START, P for a STOP, and SDA's level for each pulse of SCL."""
    rows = chip.sample(cycles, f"IO_BANK0 GPIO{SDA}_STATUS", f"IO_BANK0 GPIO{SCL}_STATUS")
    shown = ""
    for clock, pulse in itertools.groupby([(1, 1)] + [(a >> 17 & 1, b >> 17 & 1) for a, b in rows], lambda row: row[1]):
        levels = [level for level, _ in itertools.groupby(data for data, _ in pulse)]
        shown += ("".join("SP"[level] for level in levels[1:]) or str(levels[0])) if clock else ""
    return shown


def test_with_nothing_on_the_bus_the_address_goes_unanswered(chip):
    set_up(chip)
    chip.set("I2C0 IC_ENABLE", TX_CMD_BLOCK=1)
    command(chip, 1, 2, 3 | STOP)
    chip.set("I2C0 IC_ENABLE", TX_CMD_BLOCK=0)
    assert decode(chip, 2 * BYTE_CYCLES) == f"S{ADDRESS:07b}01P"
    assert chip.read("I2C0 IC_TX_ABRT_SOURCE") == 2 << 23 | 1  # two commands were flushed
    assert chip.read("I2C0 IC_RAW_INTR_STAT") == 0b111_0101_0000  # START, STOP, activity, the abort, and TX_EMPTY
    command(chip, 4)
    assert chip.read("I2C0 IC_STATUS") == 0b110
    chip.read("I2C0 IC_CLR_TX_ABRT")
    assert chip.read("I2C0 IC_TX_ABRT_SOURCE") == 0


def test_the_clock_has_the_datasheets_high_and_low_times(chip):
    set_up(chip)
    command(chip, READ)
    runs = [len(list(run)) for _, run in itertools.groupby(chip.waveform(SCL, BYTE_CYCLES + 10))]
    assert runs[1:-1] == [LOW_CYCLES, HIGH_CYCLES] * 8 + [LOW_CYCLES]


def test_the_abort_interrupts_on_its_cycle(chip):
    chip.write("I2C0 IC_INTR_MASK", 1 << 6)
    set_up(chip)
    command(chip, READ)
    assert chip.cycles_until_pending(I2C0_IRQ, most=400) == 1 + HIGH_CYCLES + BYTE_CYCLES + 1


def test_a_clock_with_no_pull_up_hangs_and_data_with_none_loses_the_bus(chip):
    set_up(chip, pulled_up=())
    command(chip, READ)
    chip.wait(cycles=10 * BYTE_CYCLES)
    assert (chip.read("I2C0 IC_STATUS.MST_ACTIVITY"), chip.read("I2C0 IC_TX_ABRT_SOURCE")) == (1, 0)
    chip.set(f"PADS_BANK0 GPIO{SCL}", PUE=1, PDE=0)
    chip.wait(cycles=BYTE_CYCLES)
    assert (chip.read("I2C0 IC_STATUS.MST_ACTIVITY"), chip.read("I2C0 IC_TX_ABRT_SOURCE")) == (0, 1 << 12)


def test_a_write_and_a_read_with_a_slave_that_stretches_the_clock(chip):
    set_up(chip)
    add_slave(chip)
    chip.set("I2C0 IC_ENABLE", TX_CMD_BLOCK=1)
    command(chip, 0xC5, 0x01, READ, READ | STOP)
    chip.set("I2C0 IC_ENABLE", TX_CMD_BLOCK=0)
    assert decode(chip, 6 * BYTE_CYCLES) == f"S{ADDRESS:07b}00{0xC5:08b}0{1:08b}0S{ADDRESS:07b}10"
    assert received(chip, "I2C1") == [0xC5 | FIRST, 0x01]
    assert (chip.read("I2C1 IC_RAW_INTR_STAT.RD_REQ"), chip.waveform(SCL, 1)) == (1, "0")
    for byte in (0x96, 0x7F):
        chip.write("I2C1 IC_DATA_CMD", byte)
    assert decode(chip, 3 * BYTE_CYCLES)[1:] == f"{0x96:08b}0{0x7F:08b}1P"
    assert received(chip, "I2C0") == [0x96 | FIRST, 0x7F]
    assert [chip.read(f"I2C1 IC_RAW_INTR_STAT.{name}") for name in ("RX_DONE", "STOP_DET", "TX_ABRT")] == [1, 1, 0]


@pytest.mark.parametrize(("restarts", "between"), [(1, "S"), (0, "PS")])
def test_a_restart_that_is_not_enabled_becomes_a_stop_and_a_start(chip, restarts, between):
    chip.set("I2C0 IC_CON", IC_RESTART_EN=restarts)
    set_up(chip)
    add_slave(chip)
    command(chip, 0, RESTART | STOP)
    message = f"{ADDRESS:07b}00{0:09b}"
    assert decode(chip, 5 * BYTE_CYCLES) == f"S{message}{between}{message}P"


def test_a_master_with_no_stop_holds_the_bus_until_firmware_aborts(chip):
    set_up(chip)
    add_slave(chip)
    command(chip, 7)
    chip.wait(cycles=5 * BYTE_CYCLES)
    assert chip.waveform(SCL, 1) == "0"
    chip.set("I2C0 IC_ENABLE", ABORT=1)
    chip.wait(cycles=BYTE_CYCLES)
    assert (chip.waveform(SCL, 1), chip.read("I2C0 IC_ENABLE"), chip.read("I2C0 IC_TX_ABRT_SOURCE")) == (
        "1",
        1,
        1 << 16,
    )


@pytest.mark.parametrize(("holds", "overflows", "count"), [(0, 1, 16), (1, 0, 18)])
def test_a_full_slave_overflows_or_holds_the_bus(chip, holds, overflows, count):
    set_up(chip)
    add_slave(chip, RX_FIFO_FULL_HLD_CTRL=holds)
    for byte in range(18):
        command(chip, byte)
        chip.wait(cycles=2 * BYTE_CYCLES)
    entries = received(chip, "I2C1")
    chip.wait(cycles=3 * BYTE_CYCLES)
    assert entries + received(chip, "I2C1") == [FIRST, *range(1, count)]
    assert chip.read("I2C1 IC_RAW_INTR_STAT.RX_OVER") == overflows


def test_data_that_the_slave_refuses_aborts(chip):
    set_up(chip)
    chip.write("I2C1 IC_SLV_DATA_NACK_ONLY", 1)
    add_slave(chip)
    command(chip, 7 | STOP)
    chip.wait(cycles=3 * BYTE_CYCLES)
    assert (chip.read("I2C0 IC_TX_ABRT_SOURCE"), received(chip, "I2C1")) == (1 << 3, [])


def test_the_address_cannot_be_changed_while_the_block_is_enabled(chip):
    set_up(chip)
    chip.write("I2C0 IC_TAR", 1)
    assert chip.read("I2C0 IC_TAR") == ADDRESS


def test_a_transfer_with_no_pins_is_refused(chip):
    chip.write("I2C0 IC_ENABLE", 1)
    command(chip, READ)
    with pytest.raises(StoppedError, match="an I2C transfer with no pin"):
        chip.wait(cycles=1)
