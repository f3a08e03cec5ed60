/* Checks what a step must leave unchanged: the registers that the Arm procedure call standard makes
 * it preserve, and the chip's settings on which the measurement depends. */
#ifndef PQ_CONVENTION_H
#define PQ_CONVENTION_H

/* The offsets in pq_step_state, for call.S. */
#define PQ_STATE_SEED 0
#define PQ_STATE_MAIN_SP 4
#define PQ_STATE_START_TICKS 8
#define PQ_STATE_RETURNED 12

#define PQ_CONTROL_PROCESS_STACK 2

#ifndef __ASSEMBLER__
#include <stdint.h>

/* Clears the divider and the interpolators, and notes the settings. Each step from here on
 * starts with seed + 1 in r4, seed + 2 in r5, and so on. */
void pq_convention_reset(uint32_t seed);

/* Faults if the step that has just returned changed what it should not. */
void pq_convention_check(void);
#endif

#endif
