/* Any run of the state's bytes: whole lanes where it can, single bytes at the ends. */
#include "keccak/keccak.h"

/* The reverse of m0plus_keccak_even_bits, for four bits. */
static uint32_t spread_bits(uint32_t nibble) {
    nibble &= 0x0f;
    nibble = (nibble | nibble << 2) & 0x33;
    return (nibble | nibble << 1) & 0x55;
}

void m0plus_keccak_xor_bytes(uint32_t state[50], const uint8_t *input, size_t offset,
                             size_t bytes) {
    while (bytes) {
        uint32_t *lane = state + offset / M0PLUS_LANE_BYTES;
        size_t shift = offset % M0PLUS_LANE_BYTES * 4, step = 1;
        if (shift == 0 && bytes >= M0PLUS_LANE_BYTES) {
            m0plus_keccak_xor_lanes(lane, input, bytes / M0PLUS_LANE_BYTES);
            step = bytes - bytes % M0PLUS_LANE_BYTES;
        } else {
            lane[0] ^= m0plus_keccak_even_bits(*input) << shift;
            lane[M0PLUS_ODD] ^= m0plus_keccak_even_bits(*input >> 1) << shift;
        }
        input += step;
        offset += step;
        bytes -= step;
    }
}

void m0plus_keccak_read_bytes(const uint32_t state[50], uint8_t *output, size_t offset,
                              size_t bytes) {
    while (bytes) {
        const uint32_t *lane = state + offset / M0PLUS_LANE_BYTES;
        size_t shift = offset % M0PLUS_LANE_BYTES * 4, step = 1;
        if (shift == 0 && bytes >= M0PLUS_LANE_BYTES) {
            m0plus_keccak_read_lanes(lane, output, bytes / M0PLUS_LANE_BYTES);
            step = bytes - bytes % M0PLUS_LANE_BYTES;
        } else {
            *output = (uint8_t)(spread_bits(lane[0] >> shift) |
                                spread_bits(lane[M0PLUS_ODD] >> shift) << 1);
        }
        output += step;
        offset += step;
        bytes -= step;
    }
}
