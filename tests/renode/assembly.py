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
