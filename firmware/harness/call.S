/* The parts of a call that C cannot say: the change of stack, and the entry to the fault handlers. */
#include "hardware/regs/addressmap.h"
#include "hardware/regs/m0plus.h"

    .syntax unified
    .thumb

    .macro function name
    .global \name
    .type \name, %function
    .thumb_func
\name:
    .endm

    .equ USE_PROCESS_STACK, 2

/* In SRAM, so that the flash cache sees the scheme alone. */
    .section .time_critical.pq_call, "ax"

/* int pq_call_on_scheme_stack(pq_call *call, pq_step *step, uint32_t *ticks)
 * Runs one step on the process stack. *ticks is how far SysTick fell meanwhile. */
function pq_call_on_scheme_stack
    push {r4-r6, lr}
    movs r6, r2
    ldr r2, =pq_stack_top
    msr psp, r2
    movs r2, #USE_PROCESS_STACK
    msr control, r2
    isb

    ldr r4, =PPB_BASE + M0PLUS_SYST_CVR_OFFSET
    ldr r5, [r4]
    blx r1
    ldr r1, [r4]

    movs r2, #0
    msr control, r2
    isb
    subs r5, r1
    str r5, [r6]
    pop {r4-r6, pc}
    .size pq_call_on_scheme_stack, . - pq_call_on_scheme_stack

/* Timing this gives the overhead of the above, plus the two cycles of its own return. */
function pq_only_return
    bx lr
    .size pq_only_return, . - pq_only_return
    .ltorg

    .section .text.pq_trap, "ax"
function isr_hardfault
function isr_nmi
    mov r0, lr
    mrs r1, msp
    mrs r2, psp
    bl pq_on_trap
