/* PQClean's permutation is static, so its file is included. -fwhole-program hides all the rest of
 * that file, whose names an implementation may have too. clang has a pragma for that instead. */
#ifdef __clang__
#include <stdlib.h>
#include <string.h>
#pragma clang diagnostic ignored "-Wunused-function"
#pragma clang attribute push(__attribute__((internal_linkage)), apply_to = function)
#include "fips202.c"
#pragma clang attribute pop
#define EXPORTED
#else
#include "fips202.c"
#define EXPORTED __attribute__((externally_visible))
#endif

#include "pq_keccak.h"

EXPORTED void pq_keccak_permute(uint64_t *state) {
    KeccakF1600_StatePermute(state);
}

EXPORTED void pq_keccak_xor_bytes(uint64_t *state, const uint8_t *input, size_t offset,
                                  size_t bytes) {
    uint8_t *place = (uint8_t *)state + offset;
    while (bytes--) {
        *place++ ^= *input++;
    }
}

EXPORTED void pq_keccak_extract_bytes(uint64_t *state, uint8_t *output, size_t offset,
                                      size_t bytes) {
    memcpy(output, (uint8_t *)state + offset, bytes);
}
