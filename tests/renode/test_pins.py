"""Pins, their overrides and their pads, against RP2040 datasheet 2.19."""

import itertools

import pytest

from tests.renode.chip import StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

SIO_FUNCTION = 5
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
            chip.write(f"{pin}_CTRL", SIO_FUNCTION | out_over << 8 | enable_over << 12 | in_over << 16 | irq_over << 28)
            to_pad, drives = overridden(out, out_over), overridden(enable, enable_over)
            from_pad = (to_pad if drives and not disabled else up) & sensed
            to_sio = overridden(from_pad, in_over)
            status = {8: out, 9: to_pad, 12: enable, 13: drives, 17: from_pad, 19: to_sio}
            status |= {24: from_pad, 26: overridden(from_pad, irq_over)}
            assert chip.read(f"{pin}_STATUS") == sum(level << position for position, level in status.items())
            assert chip.read(f"{sio}_IN") >> bit & 1 == to_sio


def test_sio_drives_only_its_own_pins_and_an_override_drives_any(chip):
    chip.write("SIO GPIO_OUT_SET", -1)
    chip.write("SIO GPIO_OE_SET", -1)
    assert (chip.read("SIO GPIO_OUT"), chip.read("SIO GPIO_IN")) == (2**30 - 1, 0)
    chip.set("IO_BANK0 GPIO29_CTRL", OUTOVER=3, OEOVER=3)
    assert chip.read("SIO GPIO_IN") == 1 << 29


@pytest.mark.parametrize("level", [0, 1])
def test_both_pulls_keep_the_last_level(chip, level):
    chip.set("IO_BANK0 GPIO0_CTRL", FUNCSEL=SIO_FUNCTION)
    chip.set("PADS_BANK0 GPIO0", PUE=1, PDE=1)
    chip.write("SIO GPIO_OUT", level)
    chip.write("SIO GPIO_OE_XOR", 1)
    chip.write("SIO GPIO_OE_XOR", 1)
    chip.write("SIO GPIO_OUT_XOR", 1)
    assert chip.read("SIO GPIO_IN") == level


def test_a_clock_can_be_read_on_its_pin(chip):
    chip.set("IO_BANK0 GPIO23_CTRL", FUNCSEL=8)
    chip.set("CLOCKS CLK_GPOUT1_DIV", INT=1200)  # 10 kHz from the crystal
    chip.set("CLOCKS CLK_GPOUT1_CTRL", AUXSRC=5, ENABLE=1)
    levels = []
    for _ in range(101):
        levels.append(chip.read("SIO GPIO_IN") >> 23)
        chip.wait(us=10, cycles=1)  # a read of SIO is a cycle quicker than the driver allows for
    assert sum(before != after for before, after in itertools.pairwise(levels)) == 20


def test_a_pin_whose_level_is_not_known_cannot_be_read(chip):
    chip.set("IO_BANK0 GPIO21_CTRL", FUNCSEL=1)  # SPI
    with pytest.raises(StoppedError, match=r"IO_BANK0 GPIO21_CTRL\.FUNCSEL"):
        chip.read("SIO GPIO_IN")
    chip.set("PADS_BANK0 GPIO21", IE=0)
    assert chip.read("SIO GPIO_IN") == 0
