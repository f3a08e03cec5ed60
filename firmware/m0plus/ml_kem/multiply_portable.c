#include "ml_kem/poly.h"

/* In: |value| < 2^30 - 2^23, modulo 2^32. Out: KEM_PRODUCT_FACTOR * value mod q, in [0, q). */
static uint32_t reduce(uint32_t value) {
    return kem_from_fraction(value * KEM_PRODUCT_MULTIPLIER + KEM_HALF_STEP);
}

/* A quad's two pairs are multiplied modulo X^2 - zeta and X^2 + zeta. Each sum is below 2^29. */
void M0PLUS_TWIN(m0plus_kem_multiply_add)(kem_poly *sum, const uint16_t *a, const uint8_t *b,
                                          size_t first, size_t quads) {
    for (size_t quad = first; quad < first + quads; quad++) {
        uint16_t decoded[4];
        M0PLUS_TWIN(m0plus_kem_decode)(decoded, b + 6 * quad, 1);
        for (size_t i = 0; i < 4; i += 2, a += 2) {
            uint32_t b0 = decoded[i], b1 = decoded[i + 1];
            uint32_t wrapped =
                a[1] * kem_from_fraction(b1 * m0plus_kem_zetas[64 + quad] + KEM_HALF_STEP);
            sum->at[4 * quad + i] +=
                (uint16_t)reduce(i ? a[0] * b0 - wrapped : a[0] * b0 + wrapped);
            sum->at[4 * quad + i + 1] += (uint16_t)reduce(a[0] * b1 + a[1] * b0);
        }
    }
}
