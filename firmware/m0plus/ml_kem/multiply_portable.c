#include "ml_kem/poly.h"

/* In: |value| < 2^30 - 2^23, modulo 2^32. Out: KEM_PRODUCT_FACTOR * value mod q, in [0, q). */
static uint32_t reduce(uint32_t value) {
    return kem_from_fraction(value * KEM_PRODUCT_MULTIPLIER + KEM_HALF_STEP);
}

/* Pairs are multiplied modulo X^2 - zeta and X^2 + zeta by turns. Each sum is below 2^29. */
void M0PLUS_TWIN(m0plus_kem_multiply_add)(kem_poly *sum, const uint16_t *a, const kem_encoded *b,
                                          size_t first, size_t octets) {
    for (size_t i = 8 * first; i < 8 * (first + octets); i += 2, a += 2) {
        const uint8_t *bytes = b->bytes + i / 2 * 3;
        uint32_t b0 = bytes[0] | (bytes[1] & 0x0f) << 8, b1 = bytes[1] >> 4 | bytes[2] << 4;
        uint32_t wrapped =
            a[1] * kem_from_fraction(b1 * m0plus_kem_zetas[64 + i / 4] + KEM_HALF_STEP);
        sum->at[i] += (uint16_t)reduce(i % 4 ? a[0] * b0 - wrapped : a[0] * b0 + wrapped);
        sum->at[i + 1] += (uint16_t)reduce(a[0] * b1 + a[1] * b0);
    }
}
