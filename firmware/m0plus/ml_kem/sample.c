#include "ml_kem/sample.h"

#include "keccak/keccak.h"

#define BOTH_HALVES 0x10001u

/* Starts SHAKE on a seed and the low `index_bytes` of `index`, least first. */
static void start_shake(m0plus_sponge *sponge, size_t rate_bytes, const uint8_t *seed, size_t index,
                        size_t index_bytes) {
    const uint8_t bytes[2] = {(uint8_t)index, (uint8_t)(index >> 8)};
    m0plus_sponge_start(sponge, rate_bytes);
    m0plus_sponge_absorb(sponge, seed, KEM_SEED_BYTES);
    m0plus_sponge_absorb(sponge, bytes, index_bytes);
    m0plus_sponge_finish(sponge, M0PLUS_SHAKE_SUFFIX);
}

void m0plus_kem_add_matrix_product(kem_sampler *sampler, kem_poly *sum,
                                   const uint8_t rho[KEM_SEED_BYTES], size_t first, size_t second,
                                   const uint8_t *b) {
    uint16_t *accepted = sampler->accepted;
    start_shake(&sampler->sponge, M0PLUS_SHAKE128_RATE, rho, first | second << 8, 2);
    for (size_t done = 0, held = 0; done < KEM_QUADS;) {
        size_t missing = KEM_QUADS - done;
        m0plus_keccak_permute(sampler->sponge.state);
        held +=
            m0plus_kem_accept_uniform(sampler->sponge.state, accepted + held, 4 * missing - held);
        size_t quads = held / 4 < missing ? held / 4 : missing;
        if (quads) {
            m0plus_kem_multiply_add(sum, accepted, b, done, quads);
            done += quads;
            held %= 4;
            for (size_t i = 0; i < held; i++) {
                accepted[i] = accepted[4 * quads + i];
            }
        }
    }
}

/* Adds to a pair of coefficients. Either byte order will do. */
static inline void add_pair(uint32_t *pair, uint32_t low_and_high) {
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    low_and_high = low_and_high << 16 | low_and_high >> 16;
#endif
    *pair += low_and_high;
}

/* Algorithm 8 for eta = 2, with no de-interleaving: bits 2i and 2i + 1 of a lane's even word and of
 * its odd word are the four bits of its coefficient i. */
static void add_binomial_2(kem_poly *poly, const uint32_t state[50], uint32_t factor) {
    uint32_t offset = (KEM_Q - 2 * factor) * BOTH_HALVES, *pair = poly->pairs;
    for (size_t lane = 0; lane < KEM_N / 16; lane++) {
        /* In each two bits, x and 2 - y. */
        uint32_t even = state[lane], odd = state[M0PLUS_ODD + lane];
        uint32_t plus = (even & 0x55555555) + (odd & 0x55555555);
        uint32_t minus = (~even >> 1 & 0x55555555) + (~odd >> 1 & 0x55555555);
        /* In each nibble, 2 + x - y, for the first and for the second of a pair. */
        uint32_t firsts = (plus & 0x33333333) + (minus & 0x33333333);
        uint32_t seconds = (plus >> 2 & 0x33333333) + (minus >> 2 & 0x33333333);
        uint32_t early = (firsts & 0xffff) | seconds << 16,
                 late = firsts >> 16 | (seconds & 0xffff0000);
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            add_pair(pair + i, (early >> 4 * i & 0x000f000f) * factor + offset);
            add_pair(pair + 4 + i, (late >> 4 * i & 0x000f000f) * factor + offset);
        }
        pair += 8;
    }
}

/* Algorithm 8 for eta = 3: three bytes make four coefficients. */
static void add_binomial_3(kem_poly *poly, const uint8_t *bytes, uint32_t factor) {
    uint32_t offset = (KEM_Q - 3 * factor) * BOTH_HALVES;
    for (uint32_t *pair = poly->pairs; pair < poly->pairs + KEM_N / 2; pair += 2, bytes += 3) {
        /* In each three bits, x or 3 - y. Then in each six, 3 + x - y. */
        uint32_t bits = (bytes[0] | bytes[1] << 8 | (uint32_t)bytes[2] << 16) ^ 070707070;
        uint32_t sums = (bits & 011111111) + (bits >> 1 & 011111111) + (bits >> 2 & 011111111);
        sums = (sums + (sums >> 3)) & 007070707;
        /* A second copy, 10 bits up, puts each odd coefficient 16 bits above its even one. */
        sums = (sums & 000070007) | (sums & 007000700) << 10;
        add_pair(pair, (sums & 0x00070007) * factor + offset);
        add_pair(pair + 1, (sums >> 12 & 0x00070007) * factor + offset);
    }
}

void m0plus_kem_add_noise(kem_sampler *sampler, kem_poly *poly, const uint8_t seed[KEM_SEED_BYTES],
                          size_t nonce, unsigned eta, int factor) {
    start_shake(&sampler->sponge, M0PLUS_SHAKE256_RATE, seed, nonce, 1);
    if (eta == 2) {
        m0plus_keccak_permute(sampler->sponge.state);
        add_binomial_2(poly, sampler->sponge.state, (uint32_t)factor);
    } else {
        m0plus_sponge_squeeze(&sampler->sponge, sampler->bytes, sizeof sampler->bytes);
        add_binomial_3(poly, sampler->bytes, (uint32_t)factor);
    }
}
