#include "ml_dsa/matrix.h"

/* Algorithm 14. */
size_t M0PLUS_TWIN(m0plus_dsa_take_uniform)(int32_t *p, const uint8_t *bytes, size_t groups) {
    size_t count = 0;
    for (const uint8_t *end = bytes + 24 * groups; bytes != end; bytes += 3) {
        int32_t candidate = bytes[0] | bytes[1] << 8 | (bytes[2] & 0x7f) << 16;
        if (candidate < DSA_Q) {
            p[count++] = candidate;
        }
    }
    return count;
}
