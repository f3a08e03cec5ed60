/* Repeats the published races of two cores for one bank of SRAM. silicon.toml has the cases and
 * their figures. This is part of probes.S.
 *
 * Each core runs a short routine from a bank of its own, which the unstriped alias makes possible.
 * Both sleep in WFI with interrupts masked, and one alarm wakes them in the same cycle. */
#include "hardware/regs/busctrl.h"
#include "hardware/regs/psm.h"

    /* The input's words. A place is a bank times BANK_STRIDE, plus an offset below BANK_BYTES. */
    .equ PRIORITIES, 0
    .equ ROUTINE, 4 /* for core 0: the routine's number, the place for its code, and its data's */
    .equ CODE, 8
    .equ DATA, 12
    .equ FOR_CORE_1, 12 /* from each of those three to core 1's */

    .equ BANK_BYTES, 512
    .equ ROUTINE_BYTES, 240
    .equ SRAM0_CONTESTED, BUSCTRL_PERFSEL0_VALUE_SRAM0_CONTESTED
    .equ OLD_VALUE, 77
    .equ NEW_VALUE, 55
    .equ SLEEP_US, 20
    .equ MOST_POLLS, 255

/* Leaves in \register the address of the place that the input at r4 has at this offset. */
    .macro place register, offset
    ldr \register, =arena - SRAM_BASE
    lsrs \register, #2
    ldr r7, [r4, #\offset]
    adds \register, r7
    ldr r7, =SRAM0_BASE
    adds \register, r7
    .endm

/* Runs a core's routine, whose input is at r4. Leaves its cycles in r0, the contested accesses
 * in r1, and what it loaded in r3. */
    .macro run_routine
    place r2, DATA
    place r0, CODE
    adds r7, r0, #1
    ldr r0, =BUSCTRL_BASE + BUSCTRL_PERFCTR0_OFFSET
    ldr r1, =PPB_BASE + M0PLUS_SYST_CVR_OFFSET
    movs r3, #NEW_VALUE
    blx r7
    subs r0, r6, r7
    subs r0, #2 /* the second reading's own */
    lsls r0, #8
    lsrs r0, #8
    .endm

    .macro poke address, value
    ldr r0, =\address
    ldr r1, =\value
    str r1, [r0]
    .endm

/* The output is four words: the cycles on core 0 and on core 1, the contested accesses to SRAM0,
 * and the value that core 0 loaded. All are zero on an emulator that has no core 1. */
    operation race
    push {r4-r7, lr}
    ldr r4, [r0, #FIRST_INPUT]
    ldr r5, [r0, #FIRST_OUTPUT]
    ldr r0, =core_1_input
    movs r1, #FOR_CORE_1
    adds r1, r4
    str r1, [r0]
    bl copy_routine
    adds r4, #FOR_CORE_1
    bl copy_routine
    subs r4, #FOR_CORE_1

    /* Launch core 1 as datasheet 2.8.2 says, and wait until it is ready. */
    bl reset_core_1
    cmp r0, #0
    beq 1f
    movs r0, #0
    .rept 4
    stm r5!, {r0}
    .endr
    end
1:
    .irp word, 0, 1, SRAM_BASE, SRAM_END, core_1
    ldr r0, =\word
    bl send
    bl receive
    .endr
    bl receive

    ldr r2, =PPB_BASE + M0PLUS_NVIC_ISER_OFFSET
    ldr r3, [r2]
    push {r2, r3}
    movs r0, #DISABLE
    str r3, [r2, r0]
    bl listen
    ldr r0, =BUSCTRL_BASE
    ldr r1, [r4, #PRIORITIES]
    str r1, [r0, #BUSCTRL_BUS_PRIORITY_OFFSET]
    movs r1, #SRAM0_CONTESTED
    str r1, [r0, #BUSCTRL_PERFSEL0_OFFSET]
    poke TIMER_BASE + TIMER_INTE_OFFSET + REG_ALIAS_SET_BITS, 1 << IRQ
    ldr r0, =TIMER_BASE
    ldr r1, [r0, #TIMER_TIMERAWL_OFFSET]
    adds r1, #SLEEP_US
    str r1, [r0, #TIMER_ALARM1_OFFSET]

    /* As in the published program, core 0 is the last to have used the bank that both will want. */
    place r2, DATA
    movs r1, #OLD_VALUE
    str r1, [r2]
    poke BUSCTRL_BASE + BUSCTRL_PERFCTR0_OFFSET, 0 /* core 1 is asleep by now */
    run_routine
    str r0, [r5]
    str r1, [r5, #8]
    str r3, [r5, #12]
    bl receive
    str r0, [r5, #4]

    poke BUSCTRL_BASE + BUSCTRL_BUS_PRIORITY_OFFSET, 0
    poke BUSCTRL_BASE + BUSCTRL_PERFSEL0_OFFSET, BUSCTRL_PERFSEL0_RESET
    poke TIMER_BASE + TIMER_INTE_OFFSET + REG_ALIAS_CLR_BITS, 1 << IRQ
    poke TIMER_BASE + TIMER_INTR_OFFSET, 1 << IRQ
    bl reset_core_1
    pop {r2, r3}
    movs r0, #DISABLE
    movs r1, #1 << IRQ
    str r1, [r2, r0]
    poke PPB_BASE + M0PLUS_NVIC_ICPR_OFFSET, 1 << IRQ
    str r3, [r2]
    end
    .ltorg

    callee core_1
    cpsid i
    poke PPB_BASE + M0PLUS_SYST_RVR_OFFSET, M0PLUS_SYST_RVR_BITS
    poke PPB_BASE + M0PLUS_SYST_CSR_OFFSET, M0PLUS_SYST_CSR_CLKSOURCE_BITS | M0PLUS_SYST_CSR_ENABLE_BITS
    bl listen
    ldr r4, =core_1_input
    ldr r4, [r4]
    bl send
    run_routine
    bl send
1:  wfe
    b 1b

/* Lets the alarm wake this core. */
    callee listen
    poke PPB_BASE + M0PLUS_NVIC_ICPR_OFFSET, 1 << IRQ
    poke PPB_BASE + M0PLUS_NVIC_ISER_OFFSET, 1 << IRQ
    bx lr

    callee copy_routine
    place r0, CODE
    ldr r1, [r4, #ROUTINE]
    movs r2, #ROUTINE_BYTES
    muls r1, r2
    ldr r3, =routines
    adds r1, r3
1:  subs r2, #4
    ldr r3, [r1, r2]
    str r3, [r0, r2]
    bne 1b
    bx lr

/* Leaves core 1 waiting in the boot ROM, and nothing in the FIFO from it. Returns in r0 the zero by
 * which the boot ROM says that it is there, or else something other than zero. */
    callee reset_core_1
    movs r3, #MOST_POLLS
    poke PSM_BASE + PSM_FRCE_OFF_OFFSET + REG_ALIAS_SET_BITS, PSM_FRCE_OFF_PROC1_BITS
    ldr r1, [r0] /* so that the reset has taken hold */
    ldr r2, =SIO_BASE
    b 2f
1:  subs r3, #1
    beq 4f
    ldr r1, [r2, #SIO_FIFO_RD_OFFSET]
2:  ldr r1, [r2, #SIO_FIFO_ST_OFFSET]
    lsrs r1, #SIO_FIFO_ST_VLD_LSB + 1
    bcs 1b
    poke PSM_BASE + PSM_FRCE_OFF_OFFSET + REG_ALIAS_CLR_BITS, PSM_FRCE_OFF_PROC1_BITS
3:  ldr r1, [r2, #SIO_FIFO_ST_OFFSET]
    lsrs r1, #SIO_FIFO_ST_VLD_LSB + 1
    bcs receive
    subs r3, #1
    bne 3b
4:  bx lr

    callee send
    ldr r2, =SIO_BASE
    str r0, [r2, #SIO_FIFO_WR_OFFSET]
    sev
    bx lr

    callee receive
    ldr r2, =SIO_BASE
1:  ldr r1, [r2, #SIO_FIFO_ST_OFFSET]
    lsrs r1, #SIO_FIFO_ST_VLD_LSB + 1
    bcc 1b
    ldr r0, [r2, #SIO_FIFO_RD_OFFSET]
    bx lr
    .ltorg

/* What wakes up is fetched anew, as a handler's first instruction is. The counter is read here,
 * once the other core has finished too, since both return to code that is striped over all banks. */
    .macro routine number, access, times=1, first=
    .org routines + \number * ROUTINE_BYTES
    nop
    wfi
    \first
    ldr r6, [r1]
    .rept \times
    \access r3, [r2]
    .endr
    ldr r7, [r1]
    .rept 8
    nop
    .endr
    ldr r1, [r0]
    bx lr
    .endm

    .section .rodata.pq_routines, "a"
    .balign 4
routines:
    routine 0, ldr
    routine 1, str
    routine 2, ldr, times=100
    routine 3, ldr, first=nop
    .org routines + 4 * ROUTINE_BYTES

    .bss
    .balign 16
arena: /* BANK_BYTES in each of the four striped banks */
    .space 4 * BANK_BYTES
core_1_input:
    .space 4
