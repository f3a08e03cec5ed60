/* Blackman and Vigna's xoshiro128++. It runs inside the timed call, where a cipher's cycles would
 * count as the scheme's. */
#include "generator.h"

#include <string.h>

#define GOLDEN_RATIO 0x9E3779B9u

static uint32_t state[4];

static uint32_t rotate(uint32_t word, unsigned bits) {
    return word << bits | word >> (32 - bits);
}

void pq_seed_generator(pq_input coins) {
    memset(state, 0, sizeof state);
    memcpy(state, coins.data, coins.bytes < sizeof state ? coins.bytes : sizeof state);
    for (uint32_t i = 0; i < 4; i++) {
        /* All zeros is a likely seed, and would give only zeros. */
        state[i] ^= GOLDEN_RATIO * (i + 1);
    }
}

void pq_generate(uint8_t *output, size_t bytes) {
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    while (bytes--) {
        *output++ = (uint8_t)(rotate(a + d, 7) + a);
        uint32_t shifted = b << 9;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = rotate(d, 11);
    }
    state[0] = a, state[1] = b, state[2] = c, state[3] = d;
}
