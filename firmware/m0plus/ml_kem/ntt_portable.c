#include "ml_kem/poly.h"

/* Each layer moves a coefficient by less than q, so the last one multiplies nothing below q. */
void M0PLUS_TWIN(m0plus_kem_ntt)(kem_poly *poly) {
    const uint32_t *zeta = m0plus_kem_zetas + 1;
    for (size_t length = KEM_N / 2; length >= 2; length /= 2) {
        for (size_t start = 0; start < KEM_N; start += 2 * length, zeta++) {
            for (uint16_t *f = poly->at + start; f < poly->at + start + length; f++) {
                uint32_t product = kem_times(f[length], *zeta);
                f[length] = (uint16_t)(f[0] - product);
                f[0] = (uint16_t)(f[0] + product);
            }
        }
    }
}

/* Sums are reduced in every layer here. The assembly lets them grow, and ends with the same. */
void M0PLUS_TWIN(m0plus_kem_inverse_ntt)(kem_poly *poly) {
    const uint32_t *zeta = m0plus_kem_zetas + 127;
    for (size_t length = 2; length <= KEM_N / 2; length *= 2) {
        for (size_t start = 0; start < KEM_N; start += 2 * length, zeta--) {
            uint32_t of_sum = length < KEM_N / 2 ? KEM_MULTIPLIER(1) : m0plus_kem_final_scales[0];
            uint32_t of_difference = length < KEM_N / 2 ? *zeta : m0plus_kem_final_scales[1];
            for (uint16_t *f = poly->at + start; f < poly->at + start + length; f++) {
                uint32_t low = f[0], high = f[length];
                f[0] = (uint16_t)kem_times(KEM_Q + low + high, of_sum);
                f[length] = (uint16_t)kem_times(5 * KEM_Q + high - low, of_difference);
            }
        }
    }
}
