/* Sampling from SHAKE (FIPS 203, 4.2.2). */
#ifndef M0PLUS_KEM_SAMPLE_H
#define M0PLUS_KEM_SAMPLE_H

#include "m0plus/sha3.h"
#include "ml_kem/poly.h"

#define KEM_SEED_BYTES 32
#define KEM_BLOCK_CANDIDATES (M0PLUS_SHAKE128_RATE * 8 / 12)

typedef struct {
    m0plus_sponge sponge;
    union {
        uint16_t accepted[3 + KEM_BLOCK_CANDIDATES]; /* After those left over from a quad. */
        uint8_t bytes[64 * 3];
    };
} kem_sampler;

/* Algorithm 7, lines 4 to 15, on one block of SHAKE128 in an interleaved state. It takes 16
 * candidates at a time, and stops early once it has `wanted`. Returns how many it accepted. */
M0PLUS_ROUTINE(size_t, m0plus_kem_accept_uniform,
               (const uint32_t state[50], uint16_t *accepted, size_t wanted));

/* As m0plus_kem_multiply_add, where a is SampleNTT(rho, first, second) and is never stored whole.
 */
void m0plus_kem_add_matrix_product(kem_sampler *sampler, kem_poly *sum,
                                   const uint8_t rho[KEM_SEED_BYTES], size_t first, size_t second,
                                   const uint8_t *b);

/* Adds q + factor * SamplePolyCBD(PRF(seed, nonce)), for eta of 2 or 3 and |factor| * eta <= q. */
void m0plus_kem_add_noise(kem_sampler *sampler, kem_poly *poly, const uint8_t seed[KEM_SEED_BYTES],
                          size_t nonce, unsigned eta, int factor);

#endif
