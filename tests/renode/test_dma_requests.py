"""Each block paces the DMA by its line of RP2040 datasheet 2.5.3.1, with nothing reading the block meanwhile."""

import pytest

from tests.renode import pio, svd
from tests.renode.assembly import START
from tests.renode.chip import I2C

pytestmark = pytest.mark.xdist_group("peripherals")

SOURCE, DESTINATION = 0x20040000, 0x20041000
WORDS = [7 * index + 3 for index in range(36)]  # more than any FIFO holds
PIO0_TX, PIO0_RX, SPI1_TX, SPI1_RX, UART1_TX, UART1_RX, PWM_WRAP2, I2C0_TX, I2C1_RX, ADC = (
    0,
    4,
    18,
    19,
    22,
    23,
    26,
    32,
    35,
    36,
)


def start_channel(chip, number, line, source, destination):
    chip.write(f"DMA CH{number}_READ_ADDR", source)
    chip.write(f"DMA CH{number}_WRITE_ADDR", destination)
    chip.write(f"DMA CH{number}_TRANS_COUNT", len(WORDS))
    steps = {"INCR_READ": int(source == SOURCE), "INCR_WRITE": int(destination == DESTINATION)}
    chip.set(f"DMA CH{number}_CTRL_TRIG", EN=1, DATA_SIZE=2, TREQ_SEL=line, CHAIN_TO=number, **steps)


def feed(chip, line, register):
    for index, word in enumerate(WORDS):
        chip.ask("write", SOURCE + 4 * index, word)
    start_channel(chip, 0, line, SOURCE, svd.find(register).address)


def collect(chip, line, register, cycles):
    """The last word must come within a tenth of the cycles given, and not sooner."""
    start_channel(chip, 1, line, svd.find(register).address, DESTINATION)
    chip.wait(cycles * 9 // 10)
    assert chip.read("DMA CH1_CTRL_TRIG.BUSY")
    chip.wait(cycles * 2 // 10)
    assert not chip.read("DMA CH1_CTRL_TRIG.BUSY")
    return [chip.ask("read", DESTINATION + 4 * index) for index in range(len(WORDS))]


def test_pio(chip):
    pio.load(chip, pio.out(pio.X, 1), pio.in_(pio.X, 1), AUTOPULL=1, AUTOPUSH=1)
    pio.start(chip)
    feed(chip, PIO0_TX, "PIO0 TXF0")
    assert collect(chip, PIO0_RX, "PIO0 RXF0", 64 * len(WORDS)) == WORDS
    assert chip.read("PIO0 FDEBUG") & 0xFFFFFF == 0  # no FIFO was overfilled, or read when empty


def test_spi(chip):
    chip.write("SPI1 SSPCPSR", 4)
    chip.set("SPI1 SSPCR0", DSS=7, SPH=1)
    chip.set("SPI1 SSPCR1", SSE=1, LBM=1)
    chip.set("SPI1 SSPDMACR", TXDMAE=1, RXDMAE=1)
    feed(chip, SPI1_TX, "SPI1 SSPDR")
    assert collect(chip, SPI1_RX, "SPI1 SSPDR", 8 * 4 * len(WORDS)) == WORDS


def test_a_uart(chip):
    chip.write("UART1 UARTIBRD", 1)
    chip.set("UART1 UARTLCR_H", FEN=1, WLEN=3)
    chip.set("UART1 UARTCR", UARTEN=1, LBE=1)
    feed(chip, UART1_TX, "UART1 UARTDR")
    chip.wait(cycles=1000)
    assert chip.read("DMA CH0_TRANS_COUNT") == len(WORDS)  # the request is not enabled yet
    chip.set("UART1 UARTDMACR", TXDMAE=1, RXDMAE=1)
    assert collect(chip, UART1_RX, "UART1 UARTDR", 10 * 16 * len(WORDS)) == WORDS


def test_i2c(chip):
    for pin in (4, 5):
        chip.wire(pin, pin + 2)
        chip.set(f"PADS_BANK0 GPIO{pin}", PUE=1, PDE=0)
    chip.select(I2C, 4, 5, 6, 7)
    chip.set("I2C1 IC_CON", MASTER_MODE=0, IC_SLAVE_DISABLE=0)
    for block in ("I2C0", "I2C1"):
        chip.write(f"{block} IC_INTR_MASK", 0)
        chip.set(f"{block} IC_DMA_CR", TDMAE=1, RDMAE=1)
        chip.write(f"{block} IC_ENABLE", 1)
    feed(chip, I2C0_TX, "I2C0 IC_DATA_CMD")
    entries = collect(chip, I2C1_RX, "I2C1 IC_DATA_CMD", 9 * (20 + 14) * (1 + len(WORDS)))
    assert [entry & 0xFF for entry in entries] == WORDS


def test_the_adc(chip):
    chip.set("CLOCKS CLK_ADC_CTRL", AUXSRC=3, ENABLE=1)
    chip.set("ADC FCS", EN=1, DREQ_EN=1, THRESH=1)
    chip.set("ADC CS", EN=1, RROBIN=0b1001, START_MANY=1)
    assert collect(chip, ADC, "ADC FIFO", 96 * len(WORDS)) == [0, 2069] * (len(WORDS) // 2)


def test_pwm_asks_once_for_each_wrap(chip):
    chip.write("PWM CH2_TOP", 49)
    chip.write("PWM EN", 1 << 2)
    chip.wait(cycles=1000)  # wraps that no channel waited for do not count
    [count] = set(collect(chip, PWM_WRAP2, "PWM CH2_CTR", 50 * len(WORDS)))
    assert count < 10


def test_no_count_depends_on_the_translator(assemble, execute):
    """PIO counts down each word that the DMA brings and then toggles a pin, whose rises interrupt a busy core."""
    words = [pio.pull(), pio.out(pio.X, 7), pio.jmp(2, pio.X_DOWN), pio.mov(pio.PINS, pio.PINS, 1), pio.jmp(0)]
    loading = "\n".join(f"poke {0x50200048 + 4 * address}, {word}" for address, word in enumerate(words))
    program = assemble(f"""{START}
        poke 0x4000c000, 0
        poke 0xe000ed08, table
        {loading}
        poke 0x502000c8, 0x00028000  @ a divisor of 2.5
        poke 0x502000dc, 0x04100000  @ SET and OUT have GPIO 0
        poke 0x502000d8, {pio.set_(pio.PINDIRS, 1)}
        poke 0x40014004, 6
        poke 0x400140f0, 0xc
        poke 0x40014100, 0x8  @ its rises interrupt
        poke ISER, 1 << 13
        poke 0x50200000, 1
        poke 0x50000000, 0x100  @ the boot ROM's code serves as the delays
        poke 0x50000004, 0x50200010
        poke 0x50000008, 400
        poke 0x5000000c, 0x19
        ldr r4, =150
        bl work
        bkpt
    function work
    1:  muls r5, r4
        adds r5, #3
        cmp r4, #0
        bgt 1b
        bx lr
    function rose
        poke 0x400140f0, 0x8
        subs r4, #1
        bx lr
        .ltorg
        .balign 256
    table:
        .fill 16 + 13, 4, 0
        .word rose
    """)
    fast, plain = (execute(program, "work", "rose", translate=translate) for translate in (True, False))
    assert (fast.error, len(fast.calls)) == (None, 151)
    assert fast == plain
