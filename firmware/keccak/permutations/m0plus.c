#include "keccak/keccak.h"
#include "pq_keccak.h"

void pq_keccak_permute(uint64_t *state) {
    m0plus_keccak_permute((uint32_t *)state);
}

void pq_keccak_xor_bytes(uint64_t *state, const uint8_t *input, size_t offset, size_t bytes) {
    m0plus_keccak_xor_bytes((uint32_t *)state, input, offset, bytes);
}

void pq_keccak_extract_bytes(uint64_t *state, uint8_t *output, size_t offset, size_t bytes) {
    m0plus_keccak_read_bytes((uint32_t *)state, output, offset, bytes);
}
