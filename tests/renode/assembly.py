"""The start of a small assembly program that takes exceptions, and what those cost."""

from pqpico.timing import TimingModel

ENTRY = 15  # RP2040 datasheet 2.4.3.6.1
RETURN = TimingModel.default().exception_return_cycles

# `expect` ends the program in a fault unless a register has a value. `log` appends a digit to r8.
START = """
    .equ SYST_CSR, 0xe000e010
    .equ ISER, 0xe000e100
    .equ ISPR, 0xe000e200
    .equ IPR0, 0xe000e400
    .equ ICSR, 0xe000ed04
    .equ SCR, 0xe000ed10
    .equ MPU_CTRL, 0xe000ed94
    .macro poke address, value
    ldr r0, =\\address
    ldr r1, =\\value
    str r1, [r0]
    .endm
    .macro expect register, value
    ldr r7, =\\value
    cmp \\register, r7
    beq . + 4
    udf #0
    .endm
    .macro log digit
    mov r3, r8
    lsls r3, #4
    adds r3, #\\digit
    mov r8, r3
    .endm

    .weak svcall, pendsv, systick, irq0, irq1, nmi
vectors:
    .word 0, 0, nmi, hard_fault, 0, 0, 0, 0, 0, 0, 0, svcall, 0, 0, pendsv, systick, irq0, irq1
function hard_fault
    bkpt #1
function _start
    poke 0xe000ed08, vectors
"""

# `launch` starts core 1 at `core1`, through the boot ROM. `send` and `receive` pass r0 through the mailbox.
START_OF_TWO = f"""
    .equ SIO, 0xd0000000
    .equ DMA, 0x50000000
    .equ BUSCTRL, 0x40030000
    .macro send
    ldr r2, =SIO
    str r0, [r2, #0x54]
    sev
    .endm
    .macro receive
    ldr r2, =SIO
    b . + 4
    wfe
    ldr r1, [r2, #0x50]
    lsrs r1, #1
    bcc . - 6
    ldr r0, [r2, #0x58]
    .endm
    .macro launch
    receive
    .irp word, 1, vectors, 0x20041000, core1
    ldr r0, =\\word
    send
    receive
    .endr
    .endm
{START}
    poke 0x4000f000, 0x200006  @ the timer, the DMA and BUSCTRL leave reset
"""

ASLEEP = "\n1: wfi\n b 1b\n"
