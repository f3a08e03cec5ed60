#include "keccak/keccak.h"

/* A bit of a lane has a six-bit index. Interleaving rotates that index by one place, which is five
 * exchanges of the bit that picks the word with a bit of the place in the word. */
static const uint32_t exchange_masks[5] = {0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff,
                                           0x0000ffff};

static void exchange(uint32_t words[2], unsigned step) {
    uint32_t difference = ((words[0] >> (1u << step)) ^ words[1]) & exchange_masks[step];
    words[1] ^= difference;
    words[0] ^= difference << (1u << step);
}

void M0PLUS_TWIN(m0plus_keccak_xor_lanes)(uint32_t *lanes, const uint8_t *input, size_t count) {
    for (; count--; lanes++) {
        uint32_t words[2] = {0, 0};
        for (unsigned i = 0; i < M0PLUS_LANE_BYTES; i++) {
            words[i / 4] |= (uint32_t)*input++ << 8 * (i % 4);
        }
        for (unsigned step = 5; step--;) {
            exchange(words, step);
        }
        lanes[0] ^= words[0];
        lanes[M0PLUS_ODD] ^= words[1];
    }
}

void M0PLUS_TWIN(m0plus_keccak_read_lanes)(const uint32_t *lanes, uint8_t *output, size_t count) {
    for (; count--; lanes++) {
        uint32_t words[2] = {lanes[0], lanes[M0PLUS_ODD]};
        for (unsigned step = 0; step < 5; step++) {
            exchange(words, step);
        }
        for (unsigned i = 0; i < M0PLUS_LANE_BYTES; i++) {
            *output++ = (uint8_t)(words[i / 4] >> 8 * (i % 4));
        }
    }
}
