/* The sponge construction (FIPS 202, algorithm 8). */
#include "common/secrets.h"
#include "keccak/keccak.h"
#include "m0plus/sha3.h"

/* How many of `bytes` fit in the current block. A full block is permuted only now that more is
 * needed. */
static size_t next_step(m0plus_sponge *sponge, size_t bytes) {
    if (sponge->used_bytes == sponge->rate_bytes) {
        m0plus_keccak_permute(sponge->state);
        sponge->used_bytes = 0;
    }
    size_t room = sponge->rate_bytes - sponge->used_bytes;
    return bytes < room ? bytes : room;
}

void m0plus_sponge_start(m0plus_sponge *sponge, size_t rate_bytes) {
    m0plus_sponge_wipe(sponge);
    sponge->rate_bytes = (uint32_t)rate_bytes;
}

void m0plus_sponge_absorb(m0plus_sponge *sponge, const uint8_t *input, size_t bytes) {
    while (bytes) {
        size_t step = next_step(sponge, bytes);
        m0plus_keccak_xor_bytes(sponge->state, input, sponge->used_bytes, step);
        sponge->used_bytes += (uint32_t)step;
        input += step;
        bytes -= step;
    }
}

void m0plus_sponge_finish(m0plus_sponge *sponge, uint8_t suffix) {
    m0plus_sponge_absorb(sponge, &suffix, 1);
    /* The padding ends with the top bit of the block's last lane. */
    sponge->state[M0PLUS_ODD + sponge->rate_bytes / M0PLUS_LANE_BYTES - 1] ^= 0x80000000;
    sponge->used_bytes = sponge->rate_bytes;
}

void m0plus_sponge_squeeze(m0plus_sponge *sponge, uint8_t *output, size_t bytes) {
    while (bytes) {
        size_t step = next_step(sponge, bytes);
        m0plus_keccak_read_bytes(sponge->state, output, sponge->used_bytes, step);
        sponge->used_bytes += (uint32_t)step;
        output += step;
        bytes -= step;
    }
}

void m0plus_sponge_wipe(m0plus_sponge *sponge) {
    m0plus_wipe(sponge, sizeof *sponge);
}
