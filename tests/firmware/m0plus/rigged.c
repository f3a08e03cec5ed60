/* Keccak-f with most of some lanes then set to all ones, which every rejection sampler rejects.
 * No real seed gives such runs. Lanes 17 to 20 are output by SHAKE128 alone. */
#include <stdint.h>

void __real_m0plus_keccak_permute(uint32_t state[50]);

void __wrap_m0plus_keccak_permute(uint32_t state[50]) {
    __real_m0plus_keccak_permute(state);
    for (int lane = FIRST_LANE; lane < 21; lane++) {
        if ((state[23] | state[24]) >> lane & 1 || state[22] % 4 == 0) {
            state[lane] = state[25 + lane] = UINT32_MAX;
        }
    }
}
