/* The sponge construction (FIPS 202, algorithm 8). */
#include "common/secrets.h"
#include "keccak/keccak.h"
#include "m0plus/sha3.h"

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static uint32_t *current_lane(m0plus_sponge *sponge) {
    return sponge->state + sponge->used_bytes / M0PLUS_LANE_BYTES * 2;
}

/* A full block is permuted only when the next byte is needed. Returns the bytes left in the block.
 */
static size_t make_room(m0plus_sponge *sponge) {
    if (sponge->used_bytes == sponge->rate_bytes) {
        m0plus_keccak_permute(sponge->state);
        sponge->used_bytes = 0;
    }
    return sponge->rate_bytes - sponge->used_bytes;
}

/* Bits 0, 2, 4 and 6 of a byte, as bits 0 to 3. */
static uint32_t even_bits(uint32_t byte) {
    byte &= 0x55;
    byte = (byte | byte >> 1) & 0x33;
    return (byte | byte >> 2) & 0x0f;
}

/* The reverse of even_bits. */
static uint32_t spread_bits(uint32_t nibble) {
    nibble &= 0x0f;
    nibble = (nibble | nibble << 2) & 0x33;
    return (nibble | nibble << 1) & 0x55;
}

/* Where the current byte's four bits are in each word of its lane. */
static unsigned current_shift(const m0plus_sponge *sponge) {
    return sponge->used_bytes % M0PLUS_LANE_BYTES * 4;
}

void m0plus_sponge_start(m0plus_sponge *sponge, size_t rate_bytes) {
    m0plus_sponge_wipe(sponge);
    sponge->rate_bytes = (uint32_t)rate_bytes;
}

void m0plus_sponge_absorb(m0plus_sponge *sponge, const uint8_t *input, size_t bytes) {
    while (bytes) {
        size_t step = least(make_room(sponge), bytes) / M0PLUS_LANE_BYTES * M0PLUS_LANE_BYTES;
        uint32_t *lane = current_lane(sponge);
        unsigned shift = current_shift(sponge);
        if (step && !shift) {
            m0plus_keccak_xor_lanes(lane, input, step / M0PLUS_LANE_BYTES);
        } else {
            lane[0] ^= even_bits(*input) << shift;
            lane[1] ^= even_bits(*input >> 1) << shift;
            step = 1;
        }
        sponge->used_bytes += (uint32_t)step;
        input += step;
        bytes -= step;
    }
}

void m0plus_sponge_finish(m0plus_sponge *sponge, uint8_t suffix) {
    m0plus_sponge_absorb(sponge, &suffix, 1);
    sponge->state[sponge->rate_bytes / 4 - 1] ^= 0x80000000; /* The block's last bit. */
    sponge->used_bytes = sponge->rate_bytes;
}

void m0plus_sponge_squeeze(m0plus_sponge *sponge, uint8_t *output, size_t bytes) {
    while (bytes) {
        size_t step = least(make_room(sponge), bytes) / M0PLUS_LANE_BYTES * M0PLUS_LANE_BYTES;
        const uint32_t *lane = current_lane(sponge);
        unsigned shift = current_shift(sponge);
        if (step && !shift) {
            m0plus_keccak_read_lanes(lane, output, step / M0PLUS_LANE_BYTES);
        } else {
            *output = (uint8_t)(spread_bits(lane[0] >> shift) | spread_bits(lane[1] >> shift) << 1);
            step = 1;
        }
        sponge->used_bytes += (uint32_t)step;
        output += step;
        bytes -= step;
    }
}

void m0plus_sponge_wipe(m0plus_sponge *sponge) {
    m0plus_wipe(sponge, sizeof *sponge);
}
