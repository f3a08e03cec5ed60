"""Pins, their overrides and their pads, against RP2040 datasheet 2.19."""

import itertools

import pytest

from tests.renode.chip import CLOCK, SIO, USB, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

IO_IRQ = 13
SETTLING_CYCLES = 8  # more than a synchroniser takes
BANKS = {
    "user": ("IO_BANK0 GPIO7", "PADS_BANK0 GPIO7", "SIO GPIO", 7),
    "flash": ("IO_QSPI GPIO_QSPI_SD2", "PADS_QSPI GPIO_QSPI_SD2", "SIO GPIO_HI", 4),
}


def overridden(signal, override):
    return [signal, 1 - signal, 0, 1][override]


@pytest.mark.parametrize(("pin", "pad", "sio", "bit"), BANKS.values(), ids=BANKS)
def test_every_combination_of_overrides_and_pad_settings(chip, pin, pad, sio, bit):
    for out, enable, disabled, sensed, up in itertools.product((0, 1), repeat=5):
        chip.write(f"{sio}_OUT", out << bit)
        chip.write(f"{sio}_OE", enable << bit)
        chip.set(pad, OD=disabled, IE=sensed, PUE=up, PDE=1 - up)
        for out_over, enable_over, in_over in itertools.product(range(4), repeat=3):
            irq_over = 3 - in_over
            chip.write(f"{pin}_CTRL", SIO | out_over << 8 | enable_over << 12 | in_over << 16 | irq_over << 28)
            to_pad, drives = overridden(out, out_over), overridden(enable, enable_over)
            from_pad = (to_pad if drives and not disabled else up) & sensed
            to_sio = overridden(from_pad, in_over)
            status = {8: out, 9: to_pad, 12: enable, 13: drives, 17: from_pad, 19: to_sio}
            status |= {24: from_pad, 26: overridden(from_pad, irq_over)}
            chip.wait(SETTLING_CYCLES)
            assert chip.read(f"{pin}_STATUS") == sum(level << position for position, level in status.items())
            assert chip.read(f"{sio}_IN") >> bit & 1 == to_sio


def test_sio_drives_only_its_own_pins_and_an_override_drives_any(chip):
    chip.write("SIO GPIO_OUT_SET", -1)
    chip.write("SIO GPIO_OE_SET", -1)
    assert (chip.read("SIO GPIO_OUT"), chip.read("SIO GPIO_IN")) == (2**30 - 1, 0)
    chip.set("IO_BANK0 GPIO29_CTRL", OUTOVER=3, OEOVER=3)
    chip.wait(SETTLING_CYCLES)
    assert chip.read("SIO GPIO_IN") == 1 << 29


@pytest.mark.parametrize("level", [0, 1])
def test_both_pulls_keep_the_last_level(chip, level):
    chip.set("IO_BANK0 GPIO0_CTRL", FUNCSEL=SIO)
    chip.set("PADS_BANK0 GPIO0", PUE=1, PDE=1)
    chip.write("SIO GPIO_OUT", level)
    chip.write("SIO GPIO_OE_XOR", 1)
    chip.write("SIO GPIO_OE_XOR", 1)
    chip.write("SIO GPIO_OUT_XOR", 1)
    chip.wait(SETTLING_CYCLES)
    assert chip.read("SIO GPIO_IN") == level


def test_a_clock_can_be_read_on_its_pin(chip):
    chip.set("IO_BANK0 GPIO23_CTRL", FUNCSEL=CLOCK)
    chip.set("CLOCKS CLK_GPOUT1_DIV", INT=1200)  # 10 kHz from the crystal
    chip.set("CLOCKS CLK_GPOUT1_CTRL", AUXSRC=5, ENABLE=1)
    assert chip.waveform(23, 40, every=300) == "0110" * 10


def test_a_pin_whose_level_is_not_known_cannot_be_read(chip):
    chip.set("IO_BANK0 GPIO21_CTRL", FUNCSEL=USB)
    with pytest.raises(StoppedError, match=r"IO_BANK0 GPIO21_CTRL\.FUNCSEL"):
        chip.read("SIO GPIO_IN")
    chip.set("PADS_BANK0 GPIO21", IE=0)
    assert chip.read("SIO GPIO_IN") == 0


def drive(chip, pins):
    """Sets SIO's outputs, and then lets them reach every reader."""
    chip.write("SIO GPIO_OUT", pins)
    chip.wait(SETTLING_CYCLES)


@pytest.fixture
def outputs(chip):
    """GPIO 2 and 29 are SIO's outputs."""
    chip.select(SIO, 2, 29)
    chip.write("SIO GPIO_OE", 1 << 2 | 1 << 29)
    chip.wait(SETTLING_CYCLES)


@pytest.mark.parametrize(("bypassed", "readings"), [(0, [0, 0, 1, 1]), (1, [1, 1, 1, 1])])
def test_a_synchroniser_delays_an_input_by_two_cycles(chip, bypassed, readings):
    chip.write("SYSCFG PROC_IN_SYNC_BYPASS", bypassed)
    chip.set("IO_BANK0 GPIO0_CTRL", OUTOVER=3, OEOVER=3)
    assert [pins for (pins,) in chip.sample(4, "SIO GPIO_IN")] == readings


@pytest.mark.usefixtures("outputs")
def test_edges_are_latched_until_cleared_and_levels_are_not(chip):
    def events():
        return chip.read("IO_BANK0 INTR3") >> 20  # GPIO29: rose, fell, is high, is low

    assert events() == 0b0001
    drive(chip, 1 << 29)
    assert events() == 0b1010
    drive(chip, 0)
    drive(chip, 1 << 29)
    assert events() == 0b1110
    chip.write("IO_BANK0 INTR3", 0b1011 << 20)
    assert events() == 0b0110


@pytest.mark.usefixtures("outputs")
@pytest.mark.parametrize(
    ("event", "pending"),
    [("LEVEL_LOW", [1, 0, 1]), ("LEVEL_HIGH", [0, 1, 0]), ("EDGE_LOW", [0, 0, 1]), ("EDGE_HIGH", [0, 1, 1])],
)
def test_each_event_interrupts_the_core_that_enabled_it(chip, event, pending):
    chip.set("IO_BANK0 PROC1_INTE0", **{f"GPIO2_{event}": 1})
    for pins, expected in zip((0, 4, 0), pending, strict=True):
        drive(chip, pins)
        assert (chip.read(f"IO_BANK0 PROC1_INTS0.GPIO2_{event}"), chip.is_pending(IO_IRQ)) == (expected, False)
    chip.write("IO_BANK0 INTR0", -1)
    chip.set("IO_BANK0 PROC0_INTE0", **{f"GPIO2_{event}": 1})
    for pins, expected in zip((0, 4, 0), pending, strict=True):
        drive(chip, pins)
        assert chip.is_pending(IO_IRQ) == expected


def test_an_interrupt_can_be_forced(chip):
    chip.set("IO_BANK0 PROC0_INTF2", GPIO17_EDGE_HIGH=1)
    assert chip.is_pending(IO_IRQ)


def test_a_clock_that_nothing_reads_raises_an_edge_interrupt_over_a_wire(chip):
    chip.wire(21, 3)
    chip.select(CLOCK, 21)
    chip.set("IO_BANK0 PROC0_INTE0", GPIO3_EDGE_HIGH=1)
    chip.set("CLOCKS CLK_GPOUT0_DIV", INT=100)
    chip.set("CLOCKS CLK_GPOUT0_CTRL", AUXSRC=5, ENABLE=1)
    # Half a period; a cycle to the reader and two in the synchroniser; a cycle to the core.
    assert chip.cycles_until_pending(IO_IRQ, most=60) == 50 + 3 + 1


@pytest.mark.usefixtures("outputs")
def test_wires_make_one_net_in_which_a_driver_beats_the_pulls(chip):
    chip.wire(10, 11)
    chip.wire(12, 11)
    chip.set("PADS_BANK0 GPIO10", PDE=0, PUE=1)
    chip.wait(SETTLING_CYCLES)
    assert chip.read("SIO GPIO_IN") == 0b111 << 10
    chip.wire(2, 12)
    drive(chip, 0)
    assert chip.read("SIO GPIO_IN") == 0
    drive(chip, 1 << 2)
    assert chip.read("SIO GPIO_IN") == 0b111 << 10 | 1 << 2
