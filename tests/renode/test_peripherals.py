"""What the obeyed fields of the clocks, the watchdog, the flash interface and the smaller blocks do."""

import pytest

from tests.renode.chip import SET, FaultError, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

FLASH, UNCACHED_FLASH = 0x10000000, 0x13000000
SDK_WATCHDOG_PARTS = 0x1FFFC
PLL_SYS, RING, CRYSTAL, CLK_RTC = 1, 3, 5, 13  # the frequency counter's sources
USB_IRQ, SVCALL = 5, 11


def counted_khz(chip, source, reference_khz=12_000):
    chip.write("CLOCKS FC0_REF_KHZ", reference_khz)
    chip.write("CLOCKS FC0_SRC", source)
    chip.wait(us=1000)
    return chip.read("CLOCKS FC0_RESULT") / 32


def set_up_xip(chip, **changes):
    """Quad reads, as the Pico's boot stage 2 leaves them."""
    for pin in ("SCLK", "SS", "SD0", "SD1", "SD2", "SD3"):
        chip.write(f"IO_QSPI GPIO_QSPI_{pin}_CTRL", 0)
    chip.write("SSI SSIENR", 0)
    chip.write("SSI BAUDR", 2)
    chip.set("SSI CTRLR0", SPI_FRF=2, DFS_32=31, TMOD=3)
    chip.set("SSI SPI_CTRLR0", **{"XIP_CMD": 0xA0, "ADDR_L": 8, "WAIT_CYCLES": 4, "TRANS_TYPE": 2} | changes)
    chip.write("SSI SSIENR", 1)


def test_the_frequency_counter_takes_its_interval(chip):
    chip.write("CLOCKS FC0_REF_KHZ", 12_000)
    chip.write("CLOCKS FC0_INTERVAL", 10)
    chip.write("CLOCKS FC0_SRC", CRYSTAL)
    chip.wait(us=1000)  # of 0.98 * 2^10
    assert chip.read("CLOCKS FC0_STATUS") == 1 << 8
    chip.wait(us=5)
    assert chip.read("CLOCKS FC0_STATUS") == 0x11


@pytest.mark.parametrize(
    ("least", "most", "status"), [(12_000, 12_000, 0x11), (12_001, 20_000, 0x110010), (0, 11_999, 0x1010010)]
)
def test_the_frequency_counter_judges_its_result(chip, least, most, status):
    chip.write("CLOCKS FC0_MIN_KHZ", least)
    chip.write("CLOCKS FC0_MAX_KHZ", most)
    assert (counted_khz(chip, CRYSTAL), chip.read("CLOCKS FC0_STATUS")) == (12_000, status)


def test_the_frequency_counter_believes_the_reference_that_it_is_told(chip):
    assert counted_khz(chip, CRYSTAL, reference_khz=6_000) == 6_000


def test_a_pll_can_be_bypassed_and_stops_in_reset(chip):
    chip.write("PLL_SYS FBDIV_INT", 125)
    chip.set("PLL_SYS PRIM", POSTDIV1=6, POSTDIV2=2)
    chip.write("PLL_SYS PWR", 0)
    assert counted_khz(chip, PLL_SYS) == 125_000
    chip.set("PLL_SYS CS", BYPASS=1)
    assert counted_khz(chip, PLL_SYS) == 12_000
    chip.set("CLOCKS CLK_SYS_CTRL", SRC=1)
    with pytest.raises(StoppedError, match="source that is off"):
        chip.set("RESETS RESET", PLL_SYS=1)


@pytest.mark.parametrize(("divisor", "khz"), [(0x100, 12_000), (0x180, 12_000), (0x280, 4_800)])
def test_a_fraction_divides_a_clock_only_from_two_upward(chip, divisor, khz):
    chip.set("CLOCKS CLK_RTC_CTRL", AUXSRC=3, ENABLE=1)
    chip.write("CLOCKS CLK_RTC_DIV", divisor)
    assert counted_khz(chip, CLK_RTC) == khz


def test_the_ring_oscillator_can_be_divided_and_not_tuned(chip):
    undivided = 16 * counted_khz(chip, RING)
    chip.write("ROSC DIV", 0xAA0 + 4)
    assert counted_khz(chip, RING) == undivided / 4
    with pytest.raises(StoppedError, match=r"ROSC CTRL\.FREQ_RANGE"):
        chip.set("ROSC CTRL", FREQ_RANGE=0xFA7)


@pytest.mark.parametrize("block", ["XOSC", "ROSC"])
def test_a_bad_code_enables_an_oscillator_and_is_flagged(chip, block):
    assert chip.read(f"{block} STATUS.BADWRITE") == 0
    chip.set(f"{block} CTRL", ENABLE=0x123)
    assert chip.read(f"{block} STATUS.BADWRITE") == chip.read(f"{block} STATUS.ENABLED") == 1
    chip.set(f"{block} STATUS", BADWRITE=1)
    assert chip.read(f"{block} STATUS.BADWRITE") == 0
    with pytest.raises(StoppedError, match="dormant mode is not modelled"):
        chip.write(f"{block} DORMANT", int.from_bytes(b"coma"))


def test_a_block_whose_clock_is_gated_cannot_be_used(chip):
    chip.set("CLOCKS WAKE_EN1", CLK_PERI_UART1=0)
    chip.read("UART0 UARTFR")
    with pytest.raises(StoppedError, match=r"CLOCKS WAKE_EN1\.CLK_PERI_UART1"):
        chip.read("UART1 UARTFR")


@pytest.mark.parametrize(("gates", "error"), [(1 << 5, None), (0, "CLOCKS SLEEP_EN1.CLK_SYS_TIMER")])
def test_a_sleep_may_gate_only_idle_blocks(assemble, execute, gates, error):
    result = execute(
        assemble(f"""
    function _start
        ldr r0, =0x400080ac
        movs r1, #{gates}
        str r1, [r0]
        ldr r0, =0xe000e010
        movs r1, #100
        str r1, [r0, #4]
        movs r1, #7
        str r1, [r0]
        cpsid i
        wfi
        bkpt
    """)
    )
    assert error in result.error if error else result.ended == "breakpoint"


def test_the_timer_starts_when_it_leaves_reset(chip):
    chip.set("RESETS RESET", TIMER=1)
    chip.wait(us=500)
    assert chip.read("TIMER TIMERAWL") == 0
    chip.set("RESETS RESET", TIMER=0)
    chip.wait(us=20)
    assert chip.read("TIMER TIMERAWL") in (20, 21)


def test_the_tick_generator_shows_its_count(chip):
    chip.set("WATCHDOG TICK", CYCLES=200)
    chip.wait(cycles=50)
    before = chip.read("WATCHDOG TICK.COUNT")
    start = chip.cycles
    chip.wait(cycles=70)
    assert before - chip.read("WATCHDOG TICK.COUNT") == chip.cycles - start


def test_the_watchdog_resets_what_is_selected(chip):
    chip.write("PSM WDSEL", SDK_WATCHDOG_PARTS)
    chip.write("WATCHDOG SCRATCH0", 7)
    chip.set("WATCHDOG CTRL", TRIGGER=1)
    chip.wait()
    after = [
        "WATCHDOG REASON.FORCE",
        "WATCHDOG SCRATCH0",
        "XOSC STATUS.ENABLED",
        "CLOCKS CLK_REF_CTRL",
        "RESETS RESET_DONE",
    ]
    assert [*map(chip.read, after)] == [1, 7, 1, 0, 0]
    chip.set("WATCHDOG CTRL", TRIGGER=1)
    with pytest.raises(StoppedError, match=r"PSM WDSEL\.CLOCKS = 0x0"):
        chip.wait()


def test_a_supply_below_the_brown_out_threshold_is_refused(chip):
    chip.set("VREG_AND_CHIP_RESET VREG", VSEL=0b0111)  # 0.90 V, over 0.86
    with pytest.raises(StoppedError, match="brown-out"):
        chip.set("VREG_AND_CHIP_RESET VREG", VSEL=0b0110)


def test_the_counter_that_pico_rand_stirs_in_is_neither_zero_nor_saturated(chip):
    chip.write("BUSCTRL PERFSEL0", 5)
    first, second = (chip.read("BUSCTRL PERFCTR0") for _ in range(2))
    assert 0 < first != second < 0xFFFFFF


def test_usb_shows_what_is_forced_on_it(chip):
    chip.set("USBCTRL USB_PWR", VBUS_DETECT=1, VBUS_DETECT_OVERRIDE_EN=1)
    assert chip.read("USBCTRL SIE_STATUS.VBUS_DETECTED") == 1
    chip.set("USBCTRL EP_ABORT", EP1_IN=1)
    assert chip.read("USBCTRL EP_ABORT_DONE.EP1_IN") == 1
    assert not chip.is_pending(USB_IRQ)
    chip.set("USBCTRL INTF", DEV_SOF=1)
    assert chip.is_pending(USB_IRQ)


def test_shcsr_pends_and_clears_svcall(chip):
    for pended, vector in ((1, SVCALL), (0, 0)):
        chip.set("PPB SHCSR", SVCALLPENDED=pended)
        assert chip.read("PPB ICSR.VECTPENDING") == vector


@pytest.mark.parametrize(
    ("register", "value"),
    [("MPU_RNR", 8), ("MPU_RBAR", 0x18), ("MPU_RASR", 6 << 1 | 1), ("MPU_RASR", 4 << 24 | 7 << 1 | 1)],
)
def test_an_unpredictable_mpu_setting_is_refused(chip, register, value):
    with pytest.raises(StoppedError, match=f"PPB {register}"):
        chip.write(f"PPB {register}", value)


def test_a_write_to_flash_faults_unless_that_is_turned_off(chip):
    with pytest.raises(FaultError):
        chip.ask("write", UNCACHED_FLASH, 0)
    chip.set("XIP_CTRL CTRL", ERR_BADWRITE=0)
    chip.ask("write", UNCACHED_FLASH, 0)


def test_the_cache_is_flushed_by_a_one_and_disabled_by_powering_down(chip):
    def hits():
        chip.write("XIP_CTRL CTR_HIT", 0)
        chip.ask("read", FLASH)
        return chip.read("XIP_CTRL CTR_HIT")

    set_up_xip(chip)
    assert hits() == 0
    for flush in (0, 1):
        chip.write("XIP_CTRL FLUSH", flush)
        assert hits() == 1 - flush
    chip.write("XIP_CTRL CTRL", 8, SET)
    assert (hits(), hits(), chip.read("XIP_CTRL CTRL.EN")) == (0, 0, 0)


@pytest.mark.parametrize("wrong", [{"WAIT_CYCLES": 2}, {"XIP_CMD": 0xFF}, {"INST_L": 2}, {"TRANS_TYPE": 0}])
def test_flash_cannot_be_read_in_a_form_that_the_chip_does_not_know(chip, wrong):
    set_up_xip(chip, **wrong)
    with pytest.raises(StoppedError, match="not set up"):
        chip.ask("read", FLASH)


@pytest.mark.parametrize(
    ("register", "field", "value"),
    [
        ("IO_QSPI GPIO_QSPI_SS_CTRL", "OEOVER", 2),
        ("IO_QSPI GPIO_QSPI_SCLK_CTRL", "FUNCSEL", 5),
        ("IO_QSPI GPIO_QSPI_SD1_CTRL", "INOVER", 2),
        ("PADS_QSPI GPIO_QSPI_SD3", "IE", 0),
        ("PADS_QSPI GPIO_QSPI_SD0", "OD", 1),
    ],
)
def test_flash_cannot_be_read_while_one_of_its_pins_is_taken(chip, register, field, value):
    set_up_xip(chip)
    before = chip.read(register)
    chip.set(register, **{field: value})
    with pytest.raises(StoppedError, match="not set up"):
        chip.ask("read", FLASH)
    chip.write(register, before)
    chip.ask("read", FLASH)


def test_the_ssi_cannot_be_set_up_while_it_is_enabled(chip):
    set_up_xip(chip)
    with pytest.raises(StoppedError, match=r"SSI BAUDR\.SCKDV"):
        chip.write("SSI BAUDR", 4)


def test_the_boot_rom_can_reboot_into_its_usb_bootloader(assemble, execute):
    """The host enumerates it, which tests the controller against the ROM's own driver."""
    program = assemble("""
    function _start
        ldr r0, =0x40024000  /* the ROM takes the crystal to be running */
        ldr r1, =0xfabaa0
        str r1, [r0]
        movs r2, #0x14
        ldrh r0, [r2]
        ldrh r2, [r2, #4]
        ldr r1, ='U' | 'B' << 8
        blx r2
        movs r2, r0
        movs r0, #0
        movs r1, #0
        blx r2
    """)
    result = execute(program)
    assert (result.ended, result.warnings) == ("asleep", ["The chip went into the boot ROM's USB loader."])


def test_the_timer_can_be_paused_and_set_and_its_alarms_follow(chip):
    chip.write("TIMER PAUSE", 1)
    chip.write("TIMER TIMELW", 2**32 - 10)
    chip.write("TIMER TIMEHW", 7)
    chip.write("TIMER ALARM2", 5)
    chip.wait(us=100)
    assert [chip.read(f"TIMER {name}") for name in ("TIMELR", "TIMEHR", "ARMED")] == [2**32 - 10, 7, 0b100]
    chip.write("TIMER PAUSE", 0)
    assert chip.sample(2, "TIMER TIMERAWL", "TIMER TIMERAWH", "TIMER INTR", every=10 * 12) == [
        [0, 8, 0],
        [10, 8, 0b100],
    ]


def test_a_stopped_system_clock_is_resuscitated_until_firmware_has_mended_it(chip):
    chip.set("CLOCKS CLK_SYS_RESUS_CTRL", ENABLE=1)
    chip.write("CLOCKS INTE", 1)
    chip.set("CLOCKS CLK_SYS_CTRL", SRC=1)  # the system PLL, which is off
    assert chip.is_pending(17)
    before, after = chip.sample(2, "TIMER TIMERAWL", every=1200)
    assert after[0] - before[0] == 100  # at the reference's 12 MHz
    chip.set("CLOCKS CLK_SYS_CTRL", SRC=0)
    assert chip.read("CLOCKS CLK_SYS_RESUS_STATUS") == 1
    chip.set("CLOCKS CLK_SYS_RESUS_CTRL", CLEAR=1)
    assert (chip.read("CLOCKS CLK_SYS_RESUS_STATUS"), chip.is_pending(17)) == (0, False)
