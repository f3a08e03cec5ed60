/* Runs a scheme's steps on its own stack, and times them with the chip's own counters. */
#ifndef PQ_STOPWATCH_H
#define PQ_STOPWATCH_H

#include <stdbool.h>

#include "protocol.h"

void pq_stopwatch_init(void);

void pq_flush_flash_cache(void);

/* Returns the step's status, or 0 if there is no step. */
int pq_step_untimed(pq_step *step, pq_call *call);

/* Interrupts must be masked. `cold` flushes the cache first; `trigger` raises the trigger pin
 * meanwhile. */
int pq_step_timed(pq_step *step, pq_call *call, bool cold, bool trigger, pq_readings *readings);

#endif
