/* Takes the place of pqm4's keccakf1600.c. */
#include "keccakf1600.h"
#include "pq_keccak.h"

void KeccakF1600_StatePermute(uint64_t *state) {
    pq_keccak_permute(state);
}

void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *input, unsigned offset,
                               unsigned bytes) {
    pq_keccak_xor_bytes(state, input, offset, bytes);
}

void KeccakF1600_StateExtractBytes(uint64_t *state, uint8_t *output, unsigned offset,
                                   unsigned bytes) {
    pq_keccak_extract_bytes(state, output, offset, bytes);
}
