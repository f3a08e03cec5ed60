/* Takes the place of the m0plus library's permutation. The library keeps the state in its own
 * order of bits, so using another permutation costs a conversion each way. */
#include <string.h>

#include "keccak/keccak.h"
#include "pq_keccak.h"

void m0plus_keccak_permute(uint32_t state[50]) {
    uint64_t lanes[PQ_KECCAK_LANES];
#if PQ_KECCAK_INTERLEAVED
    for (int i = 0; i < PQ_KECCAK_LANES; i++) {
        lanes[i] = state[i] | (uint64_t)state[PQ_KECCAK_LANES + i] << 32;
    }
    pq_keccak_permute(lanes);
    for (int i = 0; i < PQ_KECCAK_LANES; i++) {
        state[i] = (uint32_t)lanes[i];
        state[PQ_KECCAK_LANES + i] = (uint32_t)(lanes[i] >> 32);
    }
#else
    m0plus_keccak_read_lanes(state, (uint8_t *)lanes, PQ_KECCAK_LANES);
    pq_keccak_permute(lanes);
    memset(state, 0, sizeof lanes);
    m0plus_keccak_xor_lanes(state, (const uint8_t *)lanes, PQ_KECCAK_LANES);
#endif
}
