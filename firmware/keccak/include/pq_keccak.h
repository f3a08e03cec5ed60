/* The Keccak-f[1600] that --keccak chooses. See docs/schemes.md.
 *
 * A state is 200 bytes, aligned to 8, and empty when it is all zeros. The order of its bits is the
 * permutation's own, so bytes go in and out through these functions alone, at any alignment. */
#ifndef PQ_KECCAK_H
#define PQ_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#define PQ_KECCAK_LANES 25

void pq_keccak_permute(uint64_t *state);
void pq_keccak_xor_bytes(uint64_t *state, const uint8_t *input, size_t offset, size_t bytes);
void pq_keccak_extract_bytes(uint64_t *state, uint8_t *output, size_t offset, size_t bytes);

#endif
