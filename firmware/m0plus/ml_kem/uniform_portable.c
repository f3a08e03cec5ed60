#include "keccak/keccak.h"
#include "ml_kem/sample.h"

size_t M0PLUS_TWIN(m0plus_kem_accept_uniform)(const uint32_t state[50], uint16_t *accepted,
                                              size_t wanted) {
    size_t count = 0;
    for (size_t lane = 0; lane < M0PLUS_SHAKE128_RATE / M0PLUS_LANE_BYTES && count < wanted;
         lane += 3) {
        uint8_t bytes[3 * M0PLUS_LANE_BYTES];
        uint16_t candidates[16];
        M0PLUS_TWIN(m0plus_keccak_read_lanes)(state + lane, bytes, 3);
        M0PLUS_TWIN(m0plus_kem_decode)(candidates, bytes, 2);
        for (size_t i = 0; i < 16; i++) {
            if (candidates[i] < KEM_Q) {
                accepted[count++] = candidates[i];
            }
        }
    }
    return count;
}
