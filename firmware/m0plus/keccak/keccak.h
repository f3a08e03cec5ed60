/* Keccak-f[1600] on a bit-interleaved state.
 *
 * Lane (x, y) is two words: state[x + 5 * y] has its even bits, and the word M0PLUS_ODD further on
 * its odd bits. A rotation of the lane is then a rotation of each word. No lane is complemented.
 */
#ifndef M0PLUS_KECCAK_H
#define M0PLUS_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#include "common/twin.h"

#define M0PLUS_LANE_BYTES 8
#define M0PLUS_ODD 25

M0PLUS_ROUTINE(void, m0plus_keccak_permute, (uint32_t state[50]));

/* These move `count` whole lanes, at least one, between bytes at any alignment and the state.
 * `lanes` points at the first lane's even word.
 *
 * After m0plus_sponge_finish, a sampler needs no buffer for a block: it permutes the sponge's state
 * and reads a few lanes at a time, up to the rate. */
M0PLUS_ROUTINE(void, m0plus_keccak_xor_lanes,
               (uint32_t *lanes, const uint8_t *input, size_t count));
M0PLUS_ROUTINE(void, m0plus_keccak_read_lanes,
               (const uint32_t *lanes, uint8_t *output, size_t count));

/* The same for any bytes of the state, from `offset` on. */
void m0plus_keccak_xor_bytes(uint32_t state[50], const uint8_t *input, size_t offset, size_t bytes);
void m0plus_keccak_read_bytes(const uint32_t state[50], uint8_t *output, size_t offset,
                              size_t bytes);

/* Bits 0, 2, 4 and so on of a word, as bits 0 to 15. */
static inline uint32_t m0plus_keccak_even_bits(uint32_t word) {
    word &= 0x55555555;
    word = (word | word >> 1) & 0x33333333;
    word = (word | word >> 2) & 0x0f0f0f0f;
    word = (word | word >> 4) & 0x00ff00ff;
    return (word | word >> 8) & 0xffff;
}

/* Iota's constants (FIPS 202, algorithm 6), interleaved. */
extern const uint32_t m0plus_keccak_round_constants[24][2];

#endif
