/* Turns a call that goes wrong into a named cause, a reboot, and a report in the next greeting. */
#ifndef PQ_FAULT_H
#define PQ_FAULT_H

#include "protocol.h"

/* Sets up the stack guard and the deadline, and collects the cause of the last reboot. */
void pq_fault_init(pq_greeting *greeting);

/* Until pq_fault_disarm, faults belong to this request, and it times out at its deadline. */
void pq_fault_arm(uint32_t sequence, uint32_t deadline_us);
void pq_fault_disarm(void);

__attribute__((noreturn)) void pq_fault(enum pq_fault_cause cause, uint32_t pc);

/* An address inside the caller's call instruction. The return address itself will not do: after a
 * call that never returns, it may lie in the next function. */
#define PQ_CALLER ((uint32_t)__builtin_return_address(0) - 3)

#endif
