#include "convention.h"

#include <stddef.h>

#include "fault.h"
#include "hardware/structs/clocks.h"
#include "hardware/structs/interp.h"
#include "hardware/structs/mpu.h"
#include "hardware/structs/pll.h"
#include "hardware/structs/scb.h"
#include "hardware/structs/sio.h"
#include "hardware/structs/ssi.h"
#include "hardware/structs/systick.h"
#include "hardware/structs/watchdog.h"
#include "hardware/structs/xip_ctrl.h"

#define CALLEE_SAVED 8 /* r4 to r11 */

/* A fault's detail has a bit for each register that changed: r4 to r11, then these four, then
 * each of `settings`. */
enum { SP = CALLEE_SAVED, MSP, CONTROL, PRIMASK, REGISTERS };

typedef struct {
    uint32_t seed;
    uint32_t main_sp;
    uint32_t start_ticks;
    uint32_t returned[REGISTERS];
} step_state;

static_assert(offsetof(step_state, seed) == PQ_STATE_SEED, "call.S");
static_assert(offsetof(step_state, main_sp) == PQ_STATE_MAIN_SP, "call.S");
static_assert(offsetof(step_state, start_ticks) == PQ_STATE_START_TICKS, "call.S");
static_assert(offsetof(step_state, returned) == PQ_STATE_RETURNED, "call.S");

step_state pq_step_state;

extern uint32_t pq_stack_top[];

/* pqpico/faults.py names them, in this order. */
static const volatile uint32_t *const settings[] = {
    &systick_hw->csr,       &systick_hw->rvr,   &scb_hw->vtor,
    &mpu_hw->ctrl,          &xip_ctrl_hw->ctrl, &ssi_hw->baudr,
    &pll_sys_hw->fbdiv_int, &pll_sys_hw->prim,  &clocks_hw->clk[clk_sys].div,
};
static uint32_t settings_before[count_of(settings)];

static uint32_t read_setting(size_t index) {
    /* SysTick's COUNTFLAG is left out, because every wrap sets it. */
    return *settings[index] & (index == 0 ? ~M0PLUS_SYST_CSR_COUNTFLAG_BITS : ~0u);
}

static void clear_interpolator(interp_hw_t *interpolator) {
    for (int lane = 0; lane < 2; lane++) {
        interpolator->ctrl[lane] = 0;
        interpolator->accum[lane] = 0;
        interpolator->base[lane] = 0;
    }
    interpolator->base[2] = 0;
}

void pq_convention_reset(uint32_t seed) {
    pq_step_state.seed = seed;

    clear_interpolator(interp0_hw);
    clear_interpolator(interp1_hw);
    sio_hw->div_udividend = 0;
    sio_hw->div_udivisor = 1;
    while (!(sio_hw->div_csr & SIO_DIV_CSR_READY_BITS)) {
    }
    (void)sio_hw->div_quotient; /* otherwise the SDK would save and restore this result */
    for (size_t i = 0; i < count_of(watchdog_hw->scratch); i++) {
        watchdog_hw->scratch[i] = 0;
    }

    for (size_t i = 0; i < count_of(settings); i++) {
        settings_before[i] = read_setting(i);
    }
}

void pq_convention_check(void) {
    const uint32_t *returned = pq_step_state.returned;
    uint32_t changed = 0;
    for (uint32_t i = 0; i < CALLEE_SAVED; i++) {
        changed |= (uint32_t)(returned[i] != pq_step_state.seed + i + 1) << i;
    }
    changed |= (uint32_t)(returned[SP] != (uintptr_t)pq_stack_top) << SP;
    changed |= (uint32_t)(returned[MSP] != pq_step_state.main_sp) << MSP;
    changed |= (uint32_t)(returned[CONTROL] != PQ_CONTROL_PROCESS_STACK) << CONTROL;
    changed |= (uint32_t)(returned[PRIMASK] != 1) << PRIMASK;
    for (size_t i = 0; i < count_of(settings); i++) {
        changed |= (uint32_t)(read_setting(i) != settings_before[i]) << (REGISTERS + i);
    }
    if (changed) {
        pq_fault(PQ_REGISTER_CLOBBERED, changed);
    }
}
