#include "stopwatch.h"

#include "hardware/gpio.h"
#include "hardware/structs/systick.h"
#include "hardware/structs/timer.h"
#include "hardware/structs/xip_ctrl.h"

#define TRIGGER_PIN 2
#define SYSTICK_MASK M0PLUS_SYST_RVR_BITS

int pq_call_on_scheme_stack(pq_call *call, pq_step *step, uint32_t *ticks);
pq_step pq_only_return;

void pq_stopwatch_init(void) {
    /* The Cortex-M0+ has no cycle counter. SysTick gives the low 24 bits, and the microsecond
     * timer tells the host how often they wrapped. */
    systick_hw->rvr = SYSTICK_MASK;
    systick_hw->cvr = 0;
    systick_hw->csr = M0PLUS_SYST_CSR_CLKSOURCE_BITS | M0PLUS_SYST_CSR_ENABLE_BITS;
    timer_hw->dbgpause = 0; /* otherwise flashing by a debugger can leave the timer frozen */

    gpio_init(TRIGGER_PIN);
    gpio_set_dir(TRIGGER_PIN, GPIO_OUT);
}

void __no_inline_not_in_flash_func(pq_flush_flash_cache)(void) {
    xip_ctrl_hw->flush = 1;
    (void)xip_ctrl_hw->flush; /* the read waits for the flush to end */
}

int pq_step_untimed(pq_step *step, pq_call *call) {
    uint32_t ticks;
    return step ? pq_call_on_scheme_stack(call, step, &ticks) : 0;
}

/* In SRAM, so that the cache's counters count only the scheme's accesses. */
int __no_inline_not_in_flash_func(pq_step_timed)(pq_step *step, pq_call *call, bool cold,
                                                 bool trigger, pq_readings *readings) {
    pq_call_on_scheme_stack(call, pq_only_return, &readings->idle_ticks);
    if (cold) {
        pq_flush_flash_cache();
    }
    /* A read of the flash chip ends on an edge of its clock, so a miss's cost varies by a cycle
     * with its timing. This read lines us up with an edge, and from here to the step takes a fixed
     * time. */
    (void)*(const volatile uint32_t *)XIP_NOCACHE_NOALLOC_BASE;
    xip_ctrl_hw->ctr_acc = 0;
    xip_ctrl_hw->ctr_hit = 0;

    sio_hw->gpio_set = (uint32_t)trigger << TRIGGER_PIN;
    uint32_t start_us = timer_hw->timerawl;
    int status = pq_call_on_scheme_stack(call, step, &readings->ticks);
    readings->microseconds = timer_hw->timerawl - start_us;
    sio_hw->gpio_clr = 1u << TRIGGER_PIN;

    readings->xip_accesses = xip_ctrl_hw->ctr_acc;
    readings->xip_hits = xip_ctrl_hw->ctr_hit;
    readings->ticks &= SYSTICK_MASK;
    readings->idle_ticks &= SYSTICK_MASK;
    return status;
}
