"""The ADC against RP2040 datasheet 4.9, with clk_adc at the rate of the system clock."""

import pytest

from tests.renode.chip import StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

ADC_IRQ = 22
VSYS, SENSOR = 2069, 876  # 5/3 V and 0.706 V, of 3.3 V in 4,096 steps


@pytest.fixture(autouse=True)
def _enabled(chip):
    chip.set("CLOCKS CLK_ADC_CTRL", AUXSRC=3, ENABLE=1)
    chip.set("ADC CS", EN=1, TS_EN=1)


@pytest.mark.parametrize(("channel", "result"), [(0, 0), (3, VSYS), (4, SENSOR)])
def test_a_conversion_takes_96_cycles_and_gives_the_stated_value(chip, channel, result):
    chip.set("ADC CS", AINSEL=channel, START_ONCE=1)
    assert [status >> 8 & 1 for (status,) in chip.sample(97, "ADC CS")] == [0] * 95 + [1, 1]
    assert chip.read("ADC RESULT") == result


def test_the_round_robin_fills_the_fifo_and_then_overflows_it(chip):
    chip.set("ADC FCS", EN=1, SHIFT=1)
    chip.set("ADC CS", AINSEL=3, RROBIN=0b11001, START_MANY=1)
    chip.wait(cycles=5 * 96)
    assert [chip.read(f"ADC FCS.{name}") for name in ("LEVEL", "FULL", "OVER")] == [4, 1, 1]
    assert [chip.read("ADC FIFO") for _ in range(5)] == [VSYS >> 4, SENSOR >> 4, 0, VSYS >> 4, 0]
    assert chip.read("ADC FCS.UNDER") == 1


@pytest.mark.parametrize(("divider", "period"), [(0, 96), (149.5, 150.5)])
def test_the_third_sample_interrupts_on_its_cycle(chip, divider, period):
    chip.write("ADC DIV", int(divider * 256))
    chip.set("ADC FCS", EN=1, THRESH=3)
    chip.write("ADC INTE", 1)
    chip.set("ADC CS", START_MANY=1)
    assert chip.cycles_until_pending(ADC_IRQ, most=500) == 2 * period + 96 + 1


def test_reading_the_sensor_while_it_is_off_is_refused(chip):
    chip.set("ADC CS", TS_EN=0, AINSEL=4, START_ONCE=1)
    chip.wait(cycles=96)
    with pytest.raises(StoppedError, match=r"ADC CS\.TS_EN"):
        chip.read("ADC RESULT")
