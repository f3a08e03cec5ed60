/* Our own programs that repeat other people's measurements of real chips. silicon.toml has their
 * methods and figures. This is part of probes.S. */
#include "hardware/regs/intctrl.h"
#include "hardware/regs/timer.h"

    .equ FIRST_INPUT, 0   /* offsets in pq_call */
    .equ FIRST_OUTPUT, 32

    .equ ROM_FUNCTION_TABLE, 0x14 /* datasheet 2.8.3 */
    .equ ROM_LOOKUP, 0x18
    .equ ROM_MEMCPY, 'M' | 'C' << 8
    .equ MOST_COPY_BYTES, 512

/* 100 calls of the boot ROM's memcpy. The input is four words: the source, how far it moves on for
 * each call, the size, and the destination's offset from a word boundary. */
    operation memcpy
    push {r4-r7, lr}
    ldr r4, [r0, #FIRST_INPUT]
    movs r2, #0
    ldrh r0, [r2, #ROM_FUNCTION_TABLE]
    ldrh r2, [r2, #ROM_LOOKUP]
    ldr r1, =ROM_MEMCPY
    blx r2
    ldr r1, [r4, #4]
    ldr r2, [r4, #8]
    push {r0-r2}
    ldr r5, [r4]
    ldr r6, [r4, #12]
    ldr r0, =destination
    adds r6, r0
    movs r7, #REPEATS

    /* With a size of 0 a turn takes 28 cycles, and the published loop 36. Both are even, so each
     * read of flash meets the flash clock as it did there. */
1:  movs r0, r6
    movs r1, r5
    ldr r2, [sp, #8]
    ldr r3, [sp]
    blx r3
    ldr r1, [sp, #4]
    adds r5, r1
    adds r6, #4
    subs r7, #1
    bne 1b

    add sp, #12
    end
    .ltorg

/* Forces an interrupt between two readings of SysTick, and reads SysTick in the handler. The output
 * is two words: the cycles from the first reading to the second, and to the handler's. */
    .equ IRQ, TIMER_IRQ_1 /* the harness has alarm 0, and the SDK alarm 3 */
    .equ VECTOR, 4 * (16 + IRQ)
    .equ DISABLE, M0PLUS_NVIC_ICER_OFFSET - M0PLUS_NVIC_ISER_OFFSET

    operation interrupt
    push {r4-r7, lr}
    ldr r7, [r0, #FIRST_OUTPUT]

    /* Borrow the vector, and let this interrupt alone through. */
    ldr r0, =PPB_BASE + M0PLUS_VTOR_OFFSET
    ldr r0, [r0]
    ldr r1, [r0, #VECTOR]
    ldr r2, =handler
    str r2, [r0, #VECTOR]
    ldr r2, =PPB_BASE + M0PLUS_NVIC_ISER_OFFSET
    ldr r3, [r2]
    push {r0-r3}
    movs r4, #DISABLE
    str r3, [r2, r4]
    movs r3, #1 << IRQ
    str r3, [r2]
    ldr r1, =PPB_BASE + M0PLUS_SYST_CVR_OFFSET
    ldr r2, =TIMER_BASE + TIMER_INTF_OFFSET
    cpsie i

    ldr r4, [r1]
    str r3, [r2]
    ldr r5, [r1]

    /* The handler has run when it has taken the interrupt back. */
1:  ldr r0, [r2]
    tst r0, r3
    bne 1b
    cpsid i

    .irp reading, r5, r6
    subs \reading, r4, \reading
    lsls \reading, #8 /* SysTick has 24 bits */
    lsrs \reading, #8
    .endr
    stm r7!, {r5, r6}

    movs r5, r3
    pop {r0-r3}
    movs r4, #DISABLE
    str r5, [r2, r4]
    str r3, [r2]
    str r1, [r0, #VECTOR]
    end

/* It spends 7 cycles before its reading, as the published one does, and leaves the reading in r6. */
    callee handler
    .rept 5
    nop
    .endr
    ldr r1, =PPB_BASE + M0PLUS_SYST_CVR_OFFSET
    ldr r6, [r1]
    ldr r2, =TIMER_BASE + TIMER_INTF_OFFSET + REG_ALIAS_CLR_BITS
    movs r3, #1 << IRQ
    str r3, [r2]
    ldr r3, [r2] /* so that the line has fallen before the return */
    bx lr
    .ltorg

    .bss
    .balign 4
destination:
    .space 4 * REPEATS + MOST_COPY_BYTES
