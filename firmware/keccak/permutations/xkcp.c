#include "pq_keccak.h"

void KeccakP1600_Permute_24rounds(void *state);
void KeccakP1600_AddBytes(void *state, const uint8_t *data, unsigned offset, unsigned length);
void KeccakP1600_ExtractBytes(void *state, uint8_t *data, unsigned offset, unsigned length);

void pq_keccak_permute(uint64_t *state) {
    KeccakP1600_Permute_24rounds(state);
}

void pq_keccak_xor_bytes(uint64_t *state, const uint8_t *input, size_t offset, size_t bytes) {
    KeccakP1600_AddBytes(state, input, offset, bytes);
}

void pq_keccak_extract_bytes(uint64_t *state, uint8_t *output, size_t offset, size_t bytes) {
    KeccakP1600_ExtractBytes(state, output, offset, bytes);
}
