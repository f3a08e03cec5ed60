#include "keccak/keccak.h"
#include "ml_dsa/matrix.h"

/* Algorithm 14. */
size_t M0PLUS_TWIN(m0plus_dsa_take_uniform)(int32_t *p, const uint32_t *lanes, size_t groups) {
    size_t count = 0;
    for (; groups--; lanes += 3) {
        uint8_t group[3 * M0PLUS_LANE_BYTES];
        m0plus_keccak_read_lanes(lanes, group, 3);
        for (const uint8_t *bytes = group; bytes != group + sizeof group; bytes += 3) {
            int32_t candidate = bytes[0] | bytes[1] << 8 | (bytes[2] & 0x7f) << 16;
            if (candidate < DSA_Q) {
                p[count++] = candidate;
            }
        }
    }
    return count;
}
