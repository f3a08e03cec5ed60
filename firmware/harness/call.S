/* The parts of a call that C cannot express: switching stacks, and entering the fault handlers. */
#include "convention.h"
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

/* In SRAM, so that only the scheme's own code goes through the flash cache. */
    .section .time_critical.pq_call, "ax"

/* int pq_call_on_scheme_stack(pq_call *call, pq_step *step, uint32_t *ticks)
 * Runs one step on the process stack. *ticks is how far SysTick fell meanwhile. It trusts no
 * register to survive the step, and leaves them in pq_step_state for convention.c to check. */
function pq_call_on_scheme_stack
    push {r2, r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r4-r7}

    ldr r2, =pq_step_state
    mov r3, sp
    str r3, [r2, #PQ_STATE_MAIN_SP]
    ldr r3, [r2, #PQ_STATE_SEED]
    mov r12, r3
    .irp register, r4, r5, r6, r7, r8, r9, r10, r11
    adds r3, #1
    mov \register, r3
    .endr

    ldr r2, =pq_stack_top
    msr psp, r2
    movs r2, #PQ_CONTROL_PROCESS_STACK
    msr control, r2
    isb

    ldr r3, =pq_step_state
    ldr r2, =PPB_BASE + M0PLUS_SYST_CVR_OFFSET
    ldr r2, [r2]
    str r2, [r3, #PQ_STATE_START_TICKS]
    mov r2, r12 /* so that the step cannot see the time by accident */
    mov r3, r12
    blx r1
    ldr r1, =PPB_BASE + M0PLUS_SYST_CVR_OFFSET
    ldr r1, [r1]

    ldr r2, =pq_step_state + PQ_STATE_RETURNED
    stm r2!, {r4-r7}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    stm r2!, {r4-r7}
    mrs r4, psp
    mrs r5, msp
    mrs r6, control
    mrs r7, primask
    stm r2!, {r4-r7}

    cpsid i
    movs r2, #0
    msr control, r2
    isb
    ldr r2, =pq_step_state
    ldr r3, [r2, #PQ_STATE_MAIN_SP]
    mov sp, r3
    ldr r3, [r2, #PQ_STATE_START_TICKS]
    subs r3, r1

    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r2, r4-r7}
    str r3, [r2]
    pop {pc}
    .size pq_call_on_scheme_stack, . - pq_call_on_scheme_stack

/* An empty step. Timing it gives the overhead of the function above, plus 2 cycles to return. */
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
