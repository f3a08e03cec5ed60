#include "ml_kem/poly.h"

void M0PLUS_TWIN(m0plus_kem_encode)(uint8_t *output, const kem_poly *poly, uint32_t multiplier) {
    for (size_t i = 0; i < KEM_N; i += 2) {
        uint32_t pair = kem_times(poly->at[i], multiplier) | kem_times(poly->at[i + 1], multiplier)
                                                                 << 12;
        *output++ = (uint8_t)pair;
        *output++ = (uint8_t)(pair >> 8);
        *output++ = (uint8_t)(pair >> 16);
    }
}

void M0PLUS_TWIN(m0plus_kem_decode)(uint16_t *output, const uint8_t *input, size_t quads) {
    for (size_t pairs = 2 * quads; pairs--; input += 3) {
        *output++ = (uint16_t)(input[0] | (input[1] & 0x0f) << 8);
        *output++ = (uint16_t)(input[1] >> 4 | input[2] << 4);
    }
}

/* The result is y = (n - r) / q for n = x * 2^bits + (q - 1) / 2 and r = n mod q. That division is
 * exact, so modulo 2^bits it is a product with 1 / q, and x * 2^bits drops out. */
void M0PLUS_TWIN(m0plus_kem_compress)(uint8_t *output, const kem_poly *poly, unsigned bits,
                                      uint32_t multiplier) {
    uint32_t pending = 0, pending_bits = 0;
    for (size_t i = 0; i < KEM_N; i++) {
        uint32_t r = kem_from_fraction(poly->at[i] * multiplier + KEM_ROUNDING_FRACTION);
        pending |= ((KEM_Q / 2 - r) * KEM_Q_INVERSE & ((1u << bits) - 1)) << pending_bits;
        for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
            *output++ = (uint8_t)pending;
        }
    }
}

void M0PLUS_TWIN(m0plus_kem_add_decompressed)(kem_poly *poly, const uint8_t *input, unsigned bits,
                                              int sign) {
    uint32_t pending = 0, pending_bits = 0;
    for (size_t i = 0; i < KEM_N; i++) {
        for (; pending_bits < bits; pending_bits += 8) {
            pending |= (uint32_t)*input++ << pending_bits;
        }
        uint32_t y = ((pending << (32 - bits) >> 16) * KEM_Q + 0x8000) >> 16;
        poly->at[i] += (uint16_t)(KEM_Q + (uint32_t)sign * y);
        pending >>= bits;
        pending_bits -= bits;
    }
}
