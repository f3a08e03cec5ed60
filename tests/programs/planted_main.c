/* The planted leaks with no SDK, so that libgcc's own helpers divide and multiply. */
#include <stddef.h>

#include "schemes/planted/c/planted.h"

_Alignas(4) uint8_t key[16] = "a secret of ours";
_Alignas(4) uint8_t nonce[16] = "anyone may read";

void *memcpy(void *to, const void *from, size_t bytes) {
    for (size_t i = 0; i < bytes; i++) {
        ((volatile uint8_t *)to)[i] = ((const uint8_t *)from)[i];
    }
    return to;
}

void _start(void) {
    planted *const all[] = {
        early_exit,
        whole_compare,
        divide,
        multiply_and_shift,
        long_multiply,
        multiply_by_halves,
        masked_and_overwritten,
        half_overwritten,
    };
    for (size_t i = 0; i < sizeof all / sizeof *all; i++) {
        all[i](key, nonce);
    }
    __asm__ volatile("bkpt");
}
