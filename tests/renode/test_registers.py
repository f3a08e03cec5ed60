"""Audits every field of every modelled block against the SDK's RP2040.svd: it is obeyed, inert or refused."""

import re

import pytest

from tests.renode import svd
from tests.renode.chip import CLEAR, SET, XOR, StoppedError

pytestmark = pytest.mark.xdist_group("peripherals")

MEMORIES = {"USB_DPRAM"}
MODELLED = sorted(svd.blocks().keys() - MEMORIES)

# Where silicon does not read as the file's reset value. Unless another is named, the source is the file's
# own description of the field, which the datasheet repeats.
RESETS_ON_SILICON = {
    "ADC FCS": 0x100,  # its FIFO is empty
    "BUSCTRL BUS_PRIORITY_ACK": 1,  # "goes to 1 once all arbiters have registered" the priorities
    "DMA N_CHANNELS": 12,  # "the number of channels this DMA instance is equipped with"
    **{f"IO_BANK0 INTR{word}": 0x11111111 for word in range(3)},  # each pad resets to a pull-down, so its level is low
    "IO_BANK0 INTR3": 0x111111,
    "IO_QSPI GPIO_QSPI_SS_STATUS": 0x050A0000,  # its pad resets to a pull-up, so the input is high
    **{f"PIO{number} DBG_CFGINFO": 0x200404 for number in (0, 1)},  # datasheet 3.1: 32 words, 4 machines, FIFOs of 4
    **{f"PIO{number} INTR": 0xF0 for number in (0, 1)},  # no transmit FIFO is full
    "PPB AIRCR": 0xFA050000,  # "reads as Unknown"; a Cortex-M reads the key backwards
    "PPB CCR": 0x208,  # both fields "always read as one"
    "PSM DONE": 0x1FFFF,  # datasheet 2.13.2: every part is ready before a core runs
    "ROSC CTRL": 0xFABAA0,  # "initialised to ENABLE"
    "ROSC DIV": 0xAA0 + 16,  # "resets to div=16"
    "ROSC DORMANT": 0x77616B65,  # "initialised to WAKE"
    "ROSC STATUS": 0x80011000,  # "transitions to 1 during chip startup"
    "SIO GPIO_HI_IN": 0b10,  # the same pull-up, by which the boot ROM knows that BOOTSEL is not pressed
    "SSI SR": 0b110,  # the transmit FIFO is empty and not full, which boot stage 2 waits for
    "SYSINFO CHIP_ID": 0x10002927,  # a B1 chip: rp2040js's sysinfo.ts, "verified against the silicon"
    "SYSINFO PLATFORM": 2,  # likewise
    "VREG_AND_CHIP_RESET CHIP_RESET": 0x100,  # "last reset was from the power-on reset"
    "VREG_AND_CHIP_RESET VREG": 0x10B1,  # "1=in regulation"
    "WATCHDOG TICK": 0x600,  # "is the tick generator running?", and it resets to enabled
    "XIP_CTRL STAT": 3,  # "0 while a cache flush is in progress, and 1 otherwise"
    "XOSC CTRL": 0xD1EAA0,  # "initialised to DISABLE", and "resets to 0xAA0"
    "XOSC DORMANT": 0x77616B65,  # "initialised to WAKE"
    "XOSC STARTUP": 0xC4,  # "the reset value of 0xc4"
    **{
        f"SIO SPINLOCK{lock}": 1 << lock for lock in range(32)
    },  # "if not already locked ... value is 0x1 << lock number"
}
RANDOM = {"ROSC RANDOMBIT"}

# Ferdi265/rp2040-interpolator, tested against a Pico: the add registers take 32 bits.
WIDER_ON_SILICON = re.compile(r"INTERP\d_ACCUM\d_ADD")

# The file calls these read-write, and describes each as doing something other than keep what is written.
NOT_KEPT = re.compile(
    r"PPB (SYST_CVR|NVIC_I[SC][EP]R|ICSR|AIRCR)\..*|PPB MPU_RBAR\.(VALID|REGION)|.OSC DORMANT\..*|UART. UARTDR\.DATA"
    r"|SIO (SPINLOCK\d+|INTERP._ACCUM._ADD)\..*|SSI DR0\.DR"
    r"|PIO. SM._INSTR\..*|SPI. SSPDR\.DATA|I2C. (IC_DATA_CMD\.DAT|IC_ENABLE\.ABORT)"
)
# XOSC's range "cannot be changed". RASR's lowest attribute is kept, but not all of ATTRS (manual B3.5.9).
# A count reads as the transfers that are left, and the aliases of CTRL have its status bits.
READS_OTHERWISE = re.compile(r"(DMA CH\d+_(AL\d_CTRL|(AL\d_)?TRANS_COUNT(_TRIG)?)|XIP_CTRL STREAM_CTR)\..*")
PARTLY_KEPT = {"XOSC CTRL.FREQ_RANGE": 0, "PPB MPU_RASR.ATTRS": 0x17070000}
# An SPI's prescaler is even. An I2C's SPEED cannot be one bit away from its reset value, which is "fast".
PARTLY_KEPT |= {f"SPI{number} SSPCPSR.CPSDVSR": 0xFE for number in (0, 1)}
PARTLY_KEPT |= {f"I2C{number} IC_CON.SPEED": 0 for number in (0, 1)}
NEEDS_RUNNING = {"PH_RET"}  # of a PWM slice; test_pwm.py has it
NEEDS_FIRST = {
    "PPB MPU_RASR.ENABLE": ("PPB MPU_RASR", 7 << 1),
    "WATCHDOG CTRL.ENABLE": ("WATCHDOG LOAD", 1000),
    "CLOCKS FC0_SRC.FC0_SRC": ("CLOCKS FC0_REF_KHZ", 12_000),
}


@pytest.fixture(params=MODELLED)
def block(request, chip):
    """Each register of a block that the model has, and what it declares of that register's fields."""
    declared = chip.ask("declarations")[request.param]
    return [
        (register, declared[name])
        for name, register in svd.blocks()[request.param].items()
        if declared[name] is not None
    ]


def fields_of(block, *treatments):
    for register, declared in block:
        for field in register.fields.values():
            if declared[field.name]["treatment"] in treatments:
                yield register, field


def refusal(access, *arguments):
    """Why an access stopped the simulation; empty if it did not."""
    try:
        access(*arguments)
    except StoppedError as stopped:
        return str(stopped)
    return ""


def test_every_block_is_modelled(chip):
    assert set(chip.ask("declarations")) == {*MODELLED, "XIP_AUX"}  # the file leaves that one out


@pytest.mark.parametrize("title", MODELLED)
def test_each_register_has_its_reset_value_or_is_refused_by_name(chip, title):
    declared, wrong = chip.ask("declarations")[title], {}
    for register in svd.blocks()[title].values():
        chip.ask("reset")
        if declared[register.name] is None:
            assert f"({register})" in refusal(chip.read, str(register))
            assert f"({register})" in refusal(chip.write, str(register), 0)
            continue
        value = chip.read(str(register))
        if value != RESETS_ON_SILICON.get(str(register), register.reset) and str(register) not in RANDOM:
            wrong[register.name] = hex(value)
    assert not wrong


def test_no_listed_difference_is_needless():
    assert not [name for name, value in RESETS_ON_SILICON.items() if svd.find(name).reset == value]


def test_the_declared_fields_are_those_of_the_file(block):
    for register, declared in block:
        wider = WIDER_ON_SILICON.fullmatch(register.name)
        masks = {name: 0xFFFFFFFF if wider else field.mask for name, field in register.fields.items()}
        assert {name: field["mask"] for name, field in declared.items()} == masks, str(register)
        for name, field in register.fields.items():
            fitting = {
                "read-write": {"command"}
                if NOT_KEPT.fullmatch(f"{register}.{name}")
                else {"obeyed", "inert", "refused"},
                "read-only": {"status"},
                "write-only": {"command", "refused"},
                "write-to-clear": {"command"},
            }[field.access]
            if f"{register}.{name}" == "PPB AIRCR.VECTCLRACTIVE":
                fitting = {"refused"}
            if f"{register}.{name}" == "USBCTRL SIE_STATUS.CONNECTED":
                fitting = {"command"}  # the file also says that a write to it clears the interrupt DEV_CONN_DIS
            assert declared[name]["treatment"] in fitting, f"{register}.{name}"
            assert declared[name]["treatment"] != "inert" or declared[name]["reason"]


def test_a_refused_field_stops_the_run_by_name_and_only_when_it_would_change(chip, block):
    chip.reset()
    for register, field in fields_of(block, "refused"):
        before = chip.read(str(register))
        chip.write(str(register), before)
        writes = [(before ^ field.lowest, 0)]
        if register.block not in ("PPB", "SIO"):
            writes += [(field.lowest, XOR), (field.lowest, CLEAR if before & field.lowest else SET)]
        for value, alias in writes:
            with pytest.raises(StoppedError, match=re.escape(f"is not modelled ({register}.{field.name} = ")):
                chip.write(str(register), value, alias)
        assert chip.read(str(register)) == before


def test_each_bit_of_an_obeyed_or_inert_field_is_kept_unless_that_value_is_refused(chip, block):
    for register, field in fields_of(block, "obeyed", "inert"):
        name = f"{register}.{field.name}"
        if READS_OTHERWISE.fullmatch(name) or re.match(r"DMA CH[1-9]\d?_", name):  # the channels are all alike
            continue
        chip.start()
        if name in NEEDS_FIRST:
            chip.write(*NEEDS_FIRST[name])
        before, taken = chip.read(str(register)), 0
        for bit in (1 << position for position in range(32) if field.mask >> position & 1):
            if refused := refusal(chip.write, str(register), before ^ bit):
                assert f"({name} = " in refused or "source that is off" in refused, name
                chip.start()
                continue
            chip.wait(cycles=10)
            flipped = bit & PARTLY_KEPT.get(name, field.mask)
            assert chip.read(str(register)) & field.mask == (before ^ flipped) & field.mask, name
            taken += 1
        assert taken or register.block in ("CLOCKS", "ROSC"), f"{name} is declared as obeyed, and takes no value"


def test_writes_to_reserved_and_read_only_bits_are_ignored(chip, block):
    for register, _ in block:
        if WIDER_ON_SILICON.fullmatch(register.name) or str(register) in {*RANDOM, "TIMER DBGPAUSE"}:
            continue  # DBGPAUSE resets with a reserved bit set
        ignored = register.reserved | sum(
            field.mask for field in register.fields.values() if field.access == "read-only"
        )
        readings = []
        for extra in (0, ignored) if ignored else ():
            chip.reset()
            chip.write(str(register), chip.read(str(register)) ^ extra)
            readings.append(chip.read(str(register)))
        assert len(set(readings)) <= 1, str(register)


def test_write_only_fields_read_as_zero_and_a_one_sets_no_write_to_clear_field(chip, block):
    for register, field in fields_of(block, "command"):
        if field.access != "read-write" and field.name not in NEEDS_RUNNING:
            chip.reset()
            chip.write(str(register), field.mask)
            assert chip.read(f"{register}.{field.name}") == 0, f"{register}.{field.name}"
            chip.write("PSM WDSEL", 0x1FFFF)  # for the reboot that the watchdog's TRIGGER asks for
            chip.wait()


def test_an_address_with_no_register_is_refused(chip):
    with pytest.raises(StoppedError, match="TIMER register 0x100 is not modelled"):
        chip.ask("read", svd.find("TIMER TIMEHW").address + 0x100)
