/* Each probe repeats one pattern 100 times between the same prologue and epilogue. probes.toml
 * says what the manuals make each cost. Probes run from SRAM, after a flush of the flash cache. */
#include "hardware/regs/addressmap.h"
#include "hardware/regs/m0plus.h"
#include "hardware/regs/sio.h"
#include "hardware/regs/uart.h"
#include "hardware/regs/watchdog.h"

    .syntax unified
    .thumb

    .equ REPEATS, 100
    .equ LINE_BYTES, 8
    .equ WAY_BYTES, 8192

    /* Registers that can be written with no effect. A fault would overwrite the first anyway. */
    .equ APB_REGISTER, WATCHDOG_BASE + WATCHDOG_SCRATCH3_OFFSET
    .equ CPUID, SIO_CPUID_OFFSET
    .equ GPIO_SET, SIO_GPIO_OUT_SET_OFFSET
    .equ UART_REGISTER, UART0_BASE + UART_UARTDMACR_OFFSET

    .section .rodata.pq_operations, "a"
    .balign 4
    .global pq_operations
pq_operations:

/* Adds an operation to the table, and starts its function. */
    .macro operation name
    .section .rodata.pq_names, "a"
name_\name:
    .asciz "\name"
    .section .rodata.pq_operations, "a"
    .word name_\name, 0, pq_run_\name, 0

    .section .time_critical.pq_probes, "ax"
    .balign 4
    .global pq_run_\name
    .type pq_run_\name, %function
    .thumb_func
pq_run_\name:
    .endm

/* Starts a probe with r0 = 0, r1 = `pointer`, r2 = `second` and the Z flag set. The pattern begins
 * on an edge of the flash clock: an uncached read ends on one, and eight cycles follow it. */
    .macro probe name, pointer=scratch, second=0
    operation \name
    push {r4-r7, lr}
    ldr r1, =XIP_NOCACHE_NOALLOC_BASE
    ldr r1, [r1]
    ldr r1, =\pointer
    ldr r2, 8f
    b 9f
    .ltorg
    .balign 4
8:  .word \second
9:  movs r0, #0
    nop /* the pattern starts on a word boundary */
    .endm

    .macro end
    movs r0, #0
    pop {r4-r7, pc}
    .endm

/* A whole probe whose pattern is up to four instructions. */
    .macro repeat a, b, c, d
    .rept REPEATS
    \a
    \b
    \c
    \d
    .endr
    end
    .endm

    probe empty
    end

/* Instructions */
    probe alu
    repeat "adds r0, r1", "eors r0, r2", "rors r0, r1", "uxtb r3, r0"
    probe multiply
    repeat "muls r0, r1"
    probe load_sram
    repeat "ldr r0, [r1]"
    probe store_sram
    repeat "strb r0, [r1]"
    probe load_multiple
    repeat "mov r0, r1", "ldm r0!, {r2-r5}"
    probe store_multiple
    repeat "mov r0, r1", "stm r0!, {r2-r5}"
    probe push_pop
    repeat "push {r4-r6}", "pop {r4-r6}"
    probe special
    repeat "mrs r0, apsr", "msr apsr_nzcvq, r0"
    probe barriers
    repeat dmb, dsb, isb

/* Branches */
    probe not_taken
    repeat "bne . + 2"
    probe taken
    repeat "beq . + 2"
    probe to_aligned
    repeat "b . + 4", nop
    probe to_unaligned
    repeat nop, "b . + 4", nop, nop
    probe write_pc
    repeat "add pc, r0", nop

    .macro callee name
    .thumb_func
\name:
    .endm

    callee leaf
    bx lr
    probe call_leaf
    repeat "bl leaf"
    probe call_register, leaf
    repeat "blx r1"
    callee non_leaf
    push {lr}
    pop {pc}
    probe pop_pc
    repeat "bl non_leaf"

/* Buses */
    probe load_sio, SIO_BASE
    repeat "ldr r0, [r1, #CPUID]"
    probe store_sio, SIO_BASE
    repeat "str r0, [r1, #GPIO_SET]"
    probe load_apb, APB_REGISTER
    repeat "ldr r0, [r1]"
    probe store_apb, APB_REGISTER
    repeat "str r0, [r1]"
    probe atomic_apb, (APB_REGISTER + REG_ALIAS_SET_BITS)
    repeat "str r0, [r1]"
    probe interposer, (UART_REGISTER + REG_ALIAS_SET_BITS)
    repeat "str r0, [r1]"
    probe load_core, (PPB_BASE + M0PLUS_SYST_RVR_OFFSET)
    repeat "ldr r0, [r1]"

    probe divider, SIO_BASE, 7
    .rept REPEATS
    str r2, [r1, #SIO_DIV_UDIVISOR_OFFSET]
1:  ldr r0, [r1, #SIO_DIV_CSR_OFFSET]
    lsrs r0, #1
    bcc 1b
    ldr r0, [r1, #SIO_DIV_QUOTIENT_OFFSET]
    .endr
    end

/* The flash cache, by loads */
    probe cache_hit, XIP_BASE
    repeat "ldr r0, [r1]"
    probe cache_miss, XIP_BASE
    repeat "ldr r0, [r1]", "adds r1, #LINE_BYTES"
    probe half_line, XIP_BASE
    repeat "ldr r0, [r1]", "ldr r0, [r1, #4]", "adds r1, #LINE_BYTES"
    probe uncached, XIP_NOCACHE_NOALLOC_BASE
    repeat "ldr r0, [r1]"
    probe even_miss, XIP_BASE
    repeat "ldr r0, [r1]", "adds r1, #LINE_BYTES", nop
    probe odd_uncached, XIP_NOCACHE_NOALLOC_BASE
    repeat "ldr r0, [r1]", nop
    probe multiple_miss, XIP_BASE
    repeat "ldm r1!, {r2-r5}"
    probe no_allocate, XIP_NOALLOC_BASE
    repeat "ldr r0, [r1]"
    probe no_lookup, XIP_NOCACHE_BASE
    repeat "ldr r0, [r1]"
    probe two_ways, XIP_BASE, WAY_BYTES
    repeat "ldr r0, [r1]", "ldr r0, [r1, r2]"
    probe replacement, XIP_BASE, WAY_BYTES
    adds r3, r2, r2
    repeat "ldr r0, [r1]", "ldr r0, [r1, r2]", "ldr r0, [r1, r3]"

/* The flash cache, by fetches */
    .macro in_flash name, a, b, c, d
    .section .text.\name, "ax"
    .balign LINE_BYTES
    callee flash_\name
    .rept REPEATS
    \a
    \b
    \c
    \d
    .endr
    bx lr
    probe \name, flash_\name
    blx r1
    end
    .endm

    in_flash fetch, nop, nop
    in_flash fetch_aligned, "b . + 4", nop
    in_flash fetch_unaligned, "b . + 2", nop
    in_flash fetch_late, nop, "b . + 6", nop, nop

#include "silicon.inc"
#include "race.inc"

    .section .rodata.pq_operations, "a"
    .word 0, 0, 0, 0

    .bss
    .balign 4
scratch:
    .space 16
