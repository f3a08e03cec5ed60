#include "fault.h"

#include "hardware/exception.h"
#include "hardware/structs/mpu.h"
#include "hardware/structs/syscfg.h"
#include "hardware/sync.h"
#include "hardware/timer.h"
#include "hardware/watchdog.h"

/* Watchdog scratch 0 to 3 survive a watchdog reboot. The boot ROM uses 4 to 7. */
enum { SCRATCH_MAGIC, SCRATCH_CAUSE, SCRATCH_SEQUENCE, SCRATCH_PC };
#define FAULT_MAGIC 0x70714654

/* The watchdog can count only 8.4 s, so a timer alarm keeps the deadline. The SDK uses alarm 3. */
#define DEADLINE_ALARM 0
#define DEADLINE_BIT (1u << DEADLINE_ALARM)

/* The scheme's stack starts at the bottom of SRAM. One frame of ML-DSA-87 is 118 KiB and would
 * step over a small guard, so the guard is the whole megabyte below. */
#define GUARD_LOG2_BYTES 20

#define FRAME_PC 6
#define FRAME_WORDS 8
#define EXC_RETURN_PROCESS_STACK 4

static uint32_t current_sequence;

void pq_fault_init(pq_greeting *greeting) {
    if (watchdog_hw->scratch[SCRATCH_MAGIC] == FAULT_MAGIC) {
        greeting->fault_cause = watchdog_hw->scratch[SCRATCH_CAUSE];
        greeting->fault_sequence = watchdog_hw->scratch[SCRATCH_SEQUENCE];
        greeting->fault_pc = watchdog_hw->scratch[SCRATCH_PC];
    }
    watchdog_hw->scratch[SCRATCH_MAGIC] = 0;

    mpu_hw->rbar = (SRAM_BASE - (1u << GUARD_LOG2_BYTES)) | M0PLUS_MPU_RBAR_VALID_BITS;
    mpu_hw->rasr = (GUARD_LOG2_BYTES - 1) << M0PLUS_MPU_RASR_SIZE_LSB | M0PLUS_MPU_RASR_ENABLE_BITS;
    mpu_hw->ctrl = M0PLUS_MPU_CTRL_PRIVDEFENA_BITS | M0PLUS_MPU_CTRL_ENABLE_BITS;
    __dsb();
    __isb();

    /* As an NMI (datasheet 2.3.2), the alarm gets through while interrupts are masked. */
    hardware_alarm_claim(DEADLINE_ALARM);
    hw_set_bits(&timer_hw->inte, DEADLINE_BIT);
    syscfg_hw->proc0_nmi_mask = 1u << hardware_alarm_get_irq_num(DEADLINE_ALARM);
}

void pq_fault_arm(uint32_t sequence, uint32_t deadline_us) {
    current_sequence = sequence;
    timer_hw->alarm[DEADLINE_ALARM] = timer_hw->timerawl + deadline_us;
}

void pq_fault_disarm(void) {
    timer_hw->armed = DEADLINE_BIT;
}

__attribute__((noinline)) void pq_fault(enum pq_fault_cause cause, uint32_t pc) {
    watchdog_hw->scratch[SCRATCH_CAUSE] = cause;
    watchdog_hw->scratch[SCRATCH_SEQUENCE] = current_sequence;
    watchdog_hw->scratch[SCRATCH_PC] = pc;
    watchdog_hw->scratch[SCRATCH_MAGIC] = FAULT_MAGIC;
    watchdog_reboot(0, 0, 0); /* SYSRESETREQ would reset the core and leave the rest */
    for (;;) {
    }
}

/* Entered from isr_hardfault and isr_nmi in call.S, on the main stack. */
void pq_on_trap(uint32_t exc_return, const uint32_t *main_stack, const uint32_t *process_stack) {
    const uint32_t *frame = exc_return & EXC_RETURN_PROCESS_STACK ? process_stack : main_stack;
    uint32_t pc = 0;
    if ((uintptr_t)frame - SRAM_BASE <= SRAM_END - SRAM_BASE - FRAME_WORDS * sizeof *frame) {
        pc = frame[FRAME_PC];
    }
    if ((int)__get_current_exception() == NMI_EXCEPTION) {
        pq_fault(PQ_TIMEOUT, pc);
    }
    pq_fault((uintptr_t)frame < SRAM_BASE ? PQ_STACK_OVERFLOW : PQ_HARD_FAULT, pc);
}

/* The SDK's own versions of these two end in a breakpoint. */
void __wrap_panic(const char *format, ...) {
    (void)format;
    pq_fault(PQ_PANIC, PQ_CALLER);
}

void _exit(int status) {
    (void)status;
    pq_fault(PQ_EXIT, 0);
}
