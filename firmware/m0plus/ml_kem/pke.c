/* K-PKE (FIPS 203, section 5), with one polynomial in hand at a time. Vectors stay encoded. */
#include <string.h>

#include "common/secrets.h"
#include "ml_kem/kem.h"

#define ETA2 2

/* Adding noise or a ciphertext to this gives what the NTT needs: 7q to 9q. */
static void start_for_ntt(kem_poly *poly) {
    for (size_t i = 0; i < KEM_N / 2; i += 2) {
        poly->pairs[i] = poly->pairs[i + 1] = 7 * KEM_Q * 0x10001;
    }
}

static void add_noise(kem_work *work, size_t nonce, unsigned eta, int factor) {
    m0plus_kem_add_noise(&work->sampler, &work->poly, work->seeds + KEM_SEED_BYTES, nonce, eta,
                         factor);
}

/* In: |factor| <= 529. Out: within 7q + 1587 of 8q. */
static void transformed_noise(kem_work *work, size_t nonce, int factor) {
    start_for_ntt(&work->poly);
    add_noise(work, nonce, work->set->eta1, factor);
    m0plus_kem_ntt(&work->poly);
}

/* The secret s of keygen, or y of encryption. */
static void sample_vector(kem_work *work, uint8_t *encoded) {
    for (size_t i = 0; i < work->set->k; i++) {
        transformed_noise(work, i, 1);
        m0plus_kem_encode(encoded + i * KEM_ENCODED_BYTES, &work->poly, KEM_MULTIPLIER(1));
    }
}

void m0plus_kem_pke_keygen(kem_work *work, uint8_t *ek, uint8_t *dk) {
    size_t k = work->set->k;
    const uint8_t *rho = work->seeds;
    m0plus_declassify(rho, KEM_SEED_BYTES); /* It is part of ek. */
    sample_vector(work, dk);
    for (size_t i = 0; i < k; i++) {
        /* e takes the products' factor too. The sum stays below 19q + 1587, which is 64,838. */
        transformed_noise(work, k + i, KEM_PRODUCT_FACTOR);
        for (size_t j = 0; j < k; j++) {
            m0plus_kem_add_matrix_product(&work->sampler, &work->poly, rho, j, i,
                                          dk + j * KEM_ENCODED_BYTES);
        }
        m0plus_kem_encode(ek + i * KEM_ENCODED_BYTES, &work->poly,
                          KEM_MULTIPLIER(KEM_UNDO_PRODUCT));
    }
    memcpy(ek + k * KEM_ENCODED_BYTES, rho, KEM_SEED_BYTES);
}

/* As m0plus_kem_multiply_add, for an `a` that is encoded too. */
static void add_encoded_product(kem_work *work, const uint8_t *a, const uint8_t *b) {
    enum { QUADS = 16 };
    for (size_t first = 0; first < KEM_QUADS; first += QUADS) {
        m0plus_kem_decode(work->sampler.accepted, a + 6 * first, QUADS);
        m0plus_kem_multiply_add(&work->poly, work->sampler.accepted, b, first, QUADS);
    }
}

/* Rows 0 to k - 1 are u, from A. Row k is v, from t. */
uint32_t m0plus_kem_pke_encrypt(kem_work *work, const uint8_t *ek, const uint8_t *message,
                                uint8_t *output, const uint8_t *expected) {
    const kem_parameters *set = work->set;
    kem_poly *poly = &work->poly;
    uint32_t difference = 0;
    sample_vector(work, work->y);
    for (size_t i = 0; i <= set->k; i++) {
        m0plus_wipe(poly, sizeof *poly);
        for (size_t j = 0; j < set->k; j++) {
            const uint8_t *y = work->y + j * KEM_ENCODED_BYTES;
            if (i < set->k) {
                m0plus_kem_add_matrix_product(&work->sampler, poly, ek + kem_vector_bytes(set), i,
                                              j, y);
            } else {
                add_encoded_product(work, ek + j * KEM_ENCODED_BYTES, y);
            }
        }
        m0plus_kem_inverse_ntt(poly);
        add_noise(work, set->k + i, ETA2, 1);
        unsigned bits = set->du;
        uint32_t multiplier = set->du_multiplier;
        if (i == set->k) {
            m0plus_kem_add_decompressed(poly, message, 1, 1);
            bits = set->dv;
            multiplier = set->dv_multiplier;
        }
        size_t offset = i * set->du * (KEM_N / 8);
        m0plus_kem_compress(output ? output + offset : poly->bytes, poly, bits, multiplier);
        if (!output) {
            difference |= m0plus_kem_difference(poly->bytes, expected + offset, bits * (KEM_N / 8));
        }
    }
    return difference;
}

/* It finds s * u - v, which compresses to the same bits as v - s * u. */
void m0plus_kem_pke_decrypt(kem_work *work, const uint8_t *dk, const uint8_t *ciphertext) {
    const kem_parameters *set = work->set;
    kem_poly *sum = &work->poly, *u = (kem_poly *)work->y;
    m0plus_wipe(sum, sizeof *sum);
    for (size_t i = 0; i < set->k; i++, ciphertext += set->du * (KEM_N / 8)) {
        start_for_ntt(u);
        m0plus_kem_add_decompressed(u, ciphertext, set->du, 1);
        m0plus_kem_ntt(u);
        m0plus_kem_multiply_add(sum, u->at, dk + i * KEM_ENCODED_BYTES, 0, KEM_QUADS);
    }
    m0plus_kem_inverse_ntt(sum);
    m0plus_kem_add_decompressed(sum, ciphertext, set->dv, -1);
    m0plus_kem_compress(work->message, sum, 1, KEM_MULTIPLIER(2));
}
