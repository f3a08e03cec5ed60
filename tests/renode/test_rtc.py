"""The real-time clock against RP2040 datasheet 4.8 and Python's calendar. Its second is made 100 cycles long."""

from datetime import datetime, timedelta

import pytest

pytestmark = pytest.mark.xdist_group("peripherals")

RTC_IRQ = 25
SECOND_CYCLES = 100


def words(moment):
    time = moment.second | moment.minute << 8 | moment.hour << 16 | moment.isoweekday() % 7 << 24
    return [time, moment.day | moment.month << 8 | moment.year << 12]


def start(chip, moment, **control):
    chip.set("CLOCKS CLK_RTC_CTRL", AUXSRC=3, ENABLE=1)
    chip.write("RTC CLKDIV_M1", SECOND_CYCLES - 1)
    for name, word in zip(("RTC SETUP_1", "RTC SETUP_0"), words(moment), strict=True):
        chip.write(name, word)
    chip.set("RTC CTRL", LOAD=1)
    chip.set("RTC CTRL", RTC_ENABLE=1, **control)


@pytest.mark.parametrize(
    ("day", "no_leap"),
    [("2023-02-28", 0), ("2024-02-28", 0), ("2024-02-29", 0), ("2100-02-28", 1), ("2025-04-30", 0), ("2022-12-31", 0)],
)
def test_it_counts_through_midnight(chip, day, no_leap):
    moment = datetime.fromisoformat(f"{day} 23:59:58")
    start(chip, moment, FORCE_NOTLEAPYEAR=no_leap)
    expected = [words(moment + timedelta(seconds=seconds)) for seconds in range(1, 4)]
    assert chip.sample(3, "RTC RTC_0", "RTC RTC_1", every=SECOND_CYCLES) == expected


def test_the_date_is_that_of_the_last_reading_of_the_time(chip):
    moment = datetime.fromisoformat("2022-12-31 23:59:59")
    start(chip, moment)
    chip.read("RTC RTC_0")
    chip.wait(cycles=2 * SECOND_CYCLES)
    assert chip.read("RTC RTC_1") == words(moment)[1]


def test_the_alarm_rings_when_every_chosen_field_matches(chip):
    chip.set("RTC IRQ_SETUP_1", SEC=1, SEC_ENA=1, MIN=1, MIN_ENA=1, HOUR=5)
    chip.set("RTC IRQ_SETUP_0", MATCH_ENA=1)
    chip.write("RTC INTE", 1)
    start(chip, datetime.fromisoformat("2025-01-01 12:00:00"))
    chip.wait(cycles=61 * SECOND_CYCLES - 10)
    assert chip.cycles_until_pending(RTC_IRQ, most=20) == 10 + 1
    chip.set("RTC IRQ_SETUP_0", MATCH_ENA=0)
    assert not chip.is_pending(RTC_IRQ)
