/* The library moves whole lanes, so a part of one goes through a buffer. */
#include <string.h>

#include "keccak/keccak.h"
#include "pq_keccak.h"

#define LANE M0PLUS_LANE_BYTES

/* As many whole lanes as there are, or else the rest of one lane. */
static size_t next_step(size_t offset, size_t bytes) {
    size_t rest = LANE - offset % LANE;
    return rest == LANE && bytes >= LANE ? bytes / LANE * LANE : bytes < rest ? bytes : rest;
}

void pq_keccak_permute(uint64_t *state) {
    m0plus_keccak_permute((uint32_t *)state);
}

void pq_keccak_xor_bytes(uint64_t *state, const uint8_t *input, size_t offset, size_t bytes) {
    for (size_t step; bytes; input += step, offset += step, bytes -= step) {
        uint32_t *lanes = (uint32_t *)state + offset / LANE;
        step = next_step(offset, bytes);
        if (step >= LANE) {
            m0plus_keccak_xor_lanes(lanes, input, step / LANE);
        } else {
            uint8_t lane[LANE] = {0};
            memcpy(lane + offset % LANE, input, step);
            m0plus_keccak_xor_lanes(lanes, lane, 1);
        }
    }
}

void pq_keccak_extract_bytes(uint64_t *state, uint8_t *output, size_t offset, size_t bytes) {
    for (size_t step; bytes; output += step, offset += step, bytes -= step) {
        const uint32_t *lanes = (const uint32_t *)state + offset / LANE;
        step = next_step(offset, bytes);
        if (step >= LANE) {
            m0plus_keccak_read_lanes(lanes, output, step / LANE);
        } else {
            uint8_t lane[LANE];
            m0plus_keccak_read_lanes(lanes, lane, 1);
            memcpy(output, lane + offset % LANE, step);
        }
    }
}
