/* SHA-256's compression function (FIPS 180-4, 6.2.2). */
#include <string.h>

#include "sha2.h"

/* The first 32 bits of the fractions of the square roots of the first primes (5.3.3). */
static const uint32_t initial[8] = {
    0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a, 0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19,
};

/* The same of their cube roots (4.2.2). */
static const uint32_t constants[64] = {
    0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4, 0xab1c5ed5,
    0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe, 0x9bdc06a7, 0xc19bf174,
    0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f, 0x4a7484aa, 0x5cb0a9dc, 0x76f988da,
    0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7, 0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967,
    0x27b70a85, 0x2e1b2138, 0x4d2c6dfc, 0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85,
    0xa2bfe8a1, 0xa81a664b, 0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070,
    0x19a4c116, 0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
    0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7, 0xc67178f2,
};

const sha2_kind sha256 = {sha256_compress, initial, 64};

static inline uint32_t rotate(uint32_t word, unsigned bits) {
    return word >> bits | word << (32 - bits);
}

/* After eight rounds the working variables are back under their own names, so none is moved.
 * The rotations of 4.1.2 are nested, since Thumb's overwrites its operand. */
void sha256_compress(uint32_t *state, const uint32_t *block) {
    uint32_t schedule[64];
    memcpy(schedule, block, 64);
    for (uint32_t *w = schedule; w != schedule + 48; w++) {
        uint32_t sigma0 = rotate(rotate(w[1], 11) ^ w[1], 7) ^ w[1] >> 3;
        uint32_t sigma1 = rotate(rotate(w[14], 2) ^ w[14], 17) ^ w[14] >> 10;
        w[16] = w[0] + sigma0 + w[9] + sigma1;
    }

    uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
    uint32_t e = state[4], f = state[5], g = state[6], h = state[7];
#define ROUND(a, b, c, d, e, f, g, h, i)                                                           \
    h += rotate(rotate(rotate(e, 14) ^ e, 5) ^ e, 6) + (g ^ (e & (f ^ g))) + k[i] + w[i];          \
    d += h;                                                                                        \
    h += rotate(rotate(rotate(a, 9) ^ a, 11) ^ a, 2) + (b ^ ((a ^ b) & (b ^ c)))

#pragma GCC unroll 1
    for (const uint32_t *w = schedule, *k = constants; k != constants + 64; w += 8, k += 8) {
        ROUND(a, b, c, d, e, f, g, h, 0);
        ROUND(h, a, b, c, d, e, f, g, 1);
        ROUND(g, h, a, b, c, d, e, f, 2);
        ROUND(f, g, h, a, b, c, d, e, 3);
        ROUND(e, f, g, h, a, b, c, d, 4);
        ROUND(d, e, f, g, h, a, b, c, 5);
        ROUND(c, d, e, f, g, h, a, b, 6);
        ROUND(b, c, d, e, f, g, h, a, 7);
    }
    state[0] += a;
    state[1] += b;
    state[2] += c;
    state[3] += d;
    state[4] += e;
    state[5] += f;
    state[6] += g;
    state[7] += h;
}
