/* Handling secrets: wiping them, hiding them from the optimiser, and making them public. */
#ifndef M0PLUS_SECRETS_H
#define M0PLUS_SECRETS_H

#include <stddef.h>
#include <stdint.h>

#include "common/twin.h"

/* Sets bytes to zero, at any alignment, in a way that the compiler cannot drop. */
M0PLUS_ROUTINE(void, m0plus_wipe, (void *data, size_t bytes));

/* Marks bytes that were computed from secrets as public by design. It does nothing, but a
 * constant-time checker can watch for the call. Give the reason wherever it is called. */
void m0plus_declassify(const void *data, size_t bytes);

/* Returns its argument, of which the compiler then knows nothing: a mask cannot become a branch. */
static inline uint32_t m0plus_opaque(uint32_t value) {
    __asm__("" : "+r"(value));
    return value;
}

#endif
