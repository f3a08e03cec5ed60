/* ML-KEM's arithmetic against its definitions, over the whole of each stated range. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "ml_kem/poly.h"

static int64_t zetas[128];

static int64_t mod_q(int64_t value) {
    return (value % KEM_Q + KEM_Q) % KEM_Q;
}

static uint32_t field_of(const uint8_t *bytes, size_t index, unsigned bits) {
    uint32_t value = 0;
    for (size_t i = 0, bit = index * bits; i < bits; i++, bit++) {
        value |= (uint32_t)(bytes[bit / 8] >> bit % 8 & 1) << i;
    }
    return value;
}

static void check_zetas_and_their_products(void) {
    for (int64_t exponent = 0, power = 1; exponent < 128; exponent++, power = mod_q(17 * power)) {
        size_t reversed = 0;
        for (int bit = 0; bit < 7; bit++) {
            reversed |= (size_t)(exponent >> bit & 1) << (6 - bit);
        }
        zetas[reversed] = power;
        for (uint32_t a = KEM_LEAST_FACTOR; a <= UINT16_MAX; a++) {
            assert(kem_times(a, m0plus_kem_zetas[reversed]) == mod_q(a * power));
        }
    }
}

static void check_compression(unsigned bits) {
    kem_poly poly;
    uint8_t bytes[KEM_ENCODED_BYTES];
    uint32_t most = bits < 8 ? UINT16_MAX : (2u * KEM_Q + 2) << (11 - bits);
    for (uint32_t first = 0; first <= most; first += KEM_N) {
        for (uint32_t i = 0; i < KEM_N; i++) {
            poly.at[i] = (uint16_t)(first + i < most ? first + i : most);
        }
        m0plus_kem_compress(bytes, &poly, bits);
        for (size_t i = 0; i < KEM_N; i++) {
            int64_t rounded = ((mod_q(poly.at[i]) << (bits + 1)) + KEM_Q) / (2 * KEM_Q);
            assert(field_of(bytes, i, bits) == rounded % (1 << bits));
        }
        memset(&poly, 0, sizeof poly);
        m0plus_kem_add_decompressed(&poly, bytes, bits, 1);
        for (size_t i = 0; i < KEM_N; i++) {
            assert(poly.at[i] ==
                   KEM_Q + (2 * KEM_Q * field_of(bytes, i, bits) + (1 << bits)) / (2 << bits));
        }
    }
}

static uint16_t at_a_limit(uint32_t least, uint32_t most, int trial) {
    return (uint16_t)((trial < 2 ? trial : rand() % 2) ? most : least);
}

/* The root of unity of pair i's modulus (algorithm 11). */
static int64_t gamma_of(size_t pair) {
    return pair % 2 ? -zetas[64 + pair / 2] : zetas[64 + pair / 2];
}

/* Equation 4.12: coefficient i of the transform, by Horner's rule. */
static int64_t transformed(const kem_poly *poly, size_t i) {
    int64_t value = 0;
    for (size_t pair = KEM_N / 2; pair--;) {
        value = mod_q(value * gamma_of(i / 2) + poly->at[2 * pair + i % 2]);
    }
    return value;
}

static void check_transforms(int trial) {
    kem_poly wide, narrow;
    for (size_t i = 0; i < KEM_N; i++) {
        wide.at[i] = at_a_limit(7 * KEM_Q, 12 * KEM_Q, trial);
        narrow.at[i] = at_a_limit(0, 4 * KEM_Q - 1, trial);
    }
    kem_poly forward = wide, inverse = narrow;
    m0plus_kem_ntt(&forward);
    m0plus_kem_inverse_ntt(&inverse);
    for (size_t i = 0; i < KEM_N; i++) {
        assert(mod_q(forward.at[i]) == transformed(&wide, i));
        assert(inverse.at[i] < KEM_Q);
        assert(transformed(&inverse, i) == mod_q(narrow.at[i] * KEM_UNDO_PRODUCT));
    }
}

static void check_product(int trial) {
    kem_poly sum = {0}, a;
    kem_encoded b;
    for (size_t i = 0; i < KEM_N; i++) {
        a.at[i] = at_a_limit(0, UINT16_MAX, trial);
    }
    for (size_t i = 0; i < sizeof b; i++) {
        b.bytes[i] = (uint8_t)(trial % 2 ? at_a_limit(0, 255, trial) : rand());
    }
    m0plus_kem_multiply_add(&sum, a.at, &b, 0, KEM_OCTETS);
    for (size_t i = 0; i < KEM_N; i += 2) {
        int64_t a0 = a.at[i], a1 = a.at[i + 1], b0 = field_of(b.bytes, i, 12),
                b1 = field_of(b.bytes, i + 1, 12);
        assert(sum.at[i] == mod_q(KEM_PRODUCT_FACTOR * (a0 * b0 + a1 * b1 * gamma_of(i / 2))));
        assert(sum.at[i + 1] == mod_q(KEM_PRODUCT_FACTOR * (a0 * b1 + a1 * b0)));
    }
}

int main(void) {
    check_zetas_and_their_products();
    for (unsigned bits = 1; bits <= 11; bits++) {
        check_compression(bits);
    }
    for (int trial = 0; trial < 100; trial++) {
        check_transforms(trial);
        check_product(trial);
    }
    return 0;
}
