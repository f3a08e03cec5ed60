/* Takes the place of keccakf1600.c in mlkem-native or mldsa-native. */
#include "keccakf1600.h"
#include "pq_keccak.h"

#ifdef MLK_NAMESPACE
#define NATIVE(name) MLK_NAMESPACE(name)
#else
#define NATIVE(name) MLD_NAMESPACE(name)
#endif

#define WAYS 4

void NATIVE(keccakf1600_permute)(uint64_t *state) {
    pq_keccak_permute(state);
}

void NATIVE(keccakf1600_xor_bytes)(uint64_t *state, const uint8_t *input, unsigned offset,
                                   unsigned bytes) {
    pq_keccak_xor_bytes(state, input, offset, bytes);
}

void NATIVE(keccakf1600_extract_bytes)(uint64_t *state, uint8_t *output, unsigned offset,
                                       unsigned bytes) {
    pq_keccak_extract_bytes(state, output, offset, bytes);
}

void NATIVE(keccakf1600x4_permute)(uint64_t *states) {
    for (int i = 0; i < WAYS; i++) {
        pq_keccak_permute(states + i * PQ_KECCAK_LANES);
    }
}

void NATIVE(keccakf1600x4_xor_bytes)(uint64_t *states, const uint8_t *a, const uint8_t *b,
                                     const uint8_t *c, const uint8_t *d, unsigned offset,
                                     unsigned bytes) {
    const uint8_t *inputs[WAYS] = {a, b, c, d};
    for (int i = 0; i < WAYS; i++) {
        pq_keccak_xor_bytes(states + i * PQ_KECCAK_LANES, inputs[i], offset, bytes);
    }
}

void NATIVE(keccakf1600x4_extract_bytes)(uint64_t *states, uint8_t *a, uint8_t *b, uint8_t *c,
                                         uint8_t *d, unsigned offset, unsigned bytes) {
    uint8_t *outputs[WAYS] = {a, b, c, d};
    for (int i = 0; i < WAYS; i++) {
        pq_keccak_extract_bytes(states + i * PQ_KECCAK_LANES, outputs[i], offset, bytes);
    }
}
