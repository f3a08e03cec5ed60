/* Verification (FIPS 204, algorithms 3 and 8), a row of A at a time. Nothing here is secret. */
#include <stdbool.h>
#include <string.h>

#include "m0plus/ml_dsa.h"
#include "ml_dsa/challenge.h"
#include "ml_dsa/matrix.h"
#include "ml_dsa/operations.h"

/* Algorithm 21's checks: omega positions, rising within each row and then zero, and the index at
 * which each row's positions end. */
static bool hints_are_well_formed(const dsa_set *set, const uint8_t *positions) {
    const uint8_t *ends = positions + set->omega;
    size_t start = 0;
    for (size_t row = 0; row < set->k; start = ends[row++]) {
        if (ends[row] < start || ends[row] > set->omega) {
            return false;
        }
        for (size_t i = start + 1; i < ends[row]; i++) {
            if (positions[i - 1] >= positions[i]) {
                return false;
            }
        }
    }
    for (size_t i = start; i < set->omega; i++) {
        if (positions[i]) {
            return false;
        }
    }
    return true;
}

/* Also fills z->transforms, if there is room for them. */
static bool z_is_short(const dsa_set *set, const dsa_vector *z, dsa_poly spare) {
    for (size_t column = 0; column < z->length; column++) {
        int32_t *p = z->transforms ? z->transforms[column] : spare;
        set->z.unpack(p, z->packed + column * set->z.poly_bytes, DSA_N);
        if (m0plus_dsa_check(p, DSA_N, set->gamma1 - set->beta) < 0) {
            return false;
        }
        if (z->transforms) {
            m0plus_dsa_ntt(p);
        }
    }
    return true;
}

int m0plus_dsa_verify(const dsa_set *set, const uint8_t *sig, size_t sig_bytes,
                      const dsa_message *message, const uint8_t *pk, dsa_poly *transforms) {
    dsa_scratch scratch;
    dsa_poly w;
    if (message->context_bytes > M0PLUS_ML_DSA_MAX_CONTEXT_BYTES) {
        return M0PLUS_ML_DSA_CONTEXT_TOO_LONG;
    }
    if (sig_bytes != dsa_sig_bytes(set)) {
        return M0PLUS_ML_DSA_INVALID_SIGNATURE;
    }
    const uint8_t *positions = sig + dsa_hints_at(set), *ends = positions + set->omega;
    const dsa_vector z = {sig + dsa_z_at(set, 0), &set->z, set->l, transforms};
    if (!hints_are_well_formed(set, positions) || !z_is_short(set, &z, w)) {
        return M0PLUS_ML_DSA_INVALID_SIGNATURE;
    }

    m0plus_sponge commitment;
    uint8_t *digest = (uint8_t *)scratch.block; /* tr, then mu, and at last c-tilde. */
    m0plus_dsa_hash_start(&commitment, pk, dsa_pk_bytes(set));
    m0plus_dsa_hash_finish(&commitment, digest, DSA_HASH_BYTES);
    m0plus_dsa_hash_message(&commitment, digest, digest, message);
    m0plus_dsa_hash_start(&commitment, digest, DSA_HASH_BYTES);

    uint8_t c[DSA_CHALLENGE_BYTES(DSA_MAX_TAU)];
    m0plus_dsa_sample_challenge(c, sig, set, &scratch);
    for (size_t row = 0, hint = 0; row < set->k; row++) {
        m0plus_dsa_multiply_row(w, pk, row, &z, &scratch);
        m0plus_dsa_unpack_t10(scratch.poly, pk + dsa_t1_at(row), DSA_N);
        m0plus_dsa_subtract_t1_product(w, c, set, &scratch);
        m0plus_dsa_decompose(w, &scratch.compact, set->rounding.gamma2, set->rounding.reciprocal);
        for (; hint < ends[row]; hint++) {
            size_t j = positions[hint];
            w[j] = m0plus_dsa_use_hint(w[j], dsa_load(&scratch.compact, j), &set->rounding);
        }
        m0plus_dsa_hash_w1(&commitment, w, set, &scratch);
    }
    m0plus_dsa_hash_finish(&commitment, digest, set->c_tilde_bytes);
    return memcmp(digest, sig, set->c_tilde_bytes) ? M0PLUS_ML_DSA_INVALID_SIGNATURE
                                                   : M0PLUS_ML_DSA_OK;
}
