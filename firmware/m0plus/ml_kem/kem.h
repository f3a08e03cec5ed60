/* ML-KEM for any parameter set. parameter_sets.c gives each its public names. */
#ifndef M0PLUS_KEM_KEM_H
#define M0PLUS_KEM_KEM_H

#include "m0plus/ml_kem.h"
#include "ml_kem/sample.h"

/* FIPS 203, table 2. */
typedef struct {
    uint8_t k, eta1, du, dv;

} kem_parameters;

/* All that an operation holds, so that one wipe clears it. */
typedef struct {
    const kem_parameters *set;
    kem_encoded *y;                    /* Room for k polynomials: y, or keygen's s. */
    uint8_t seeds[2 * KEM_SEED_BYTES]; /* From G: rho and sigma, or K and r. */
    uint8_t message[KEM_SEED_BYTES];
    kem_seed matrix_seed, noise_seed;
    m0plus_sponge sponge;
    kem_poly poly;
} kem_work;

static inline size_t kem_vector_bytes(const kem_parameters *set) {
    return (size_t)set->k * KEM_ENCODED_BYTES;
}

/* Algorithm 13, from line 2, with rho and sigma in work->seeds. Leaves a copy of s in work->y. */
void m0plus_kem_pke_keygen(kem_work *work, uint8_t *ek, uint8_t *dk);

/* Algorithm 14, with r in the second half of work->seeds. Writes the ciphertext to `output` or, if
 * that is NULL, returns zero only if the ciphertext is `expected`. */
uint32_t m0plus_kem_pke_encrypt(kem_work *work, const uint8_t *ek, const uint8_t *message,
                                uint8_t *output, const uint8_t *expected);

/* Algorithm 15, to work->message. */
void m0plus_kem_pke_decrypt(kem_work *work, const uint8_t *dk, const uint8_t *ciphertext);

/* As in m0plus/ml_kem.h. `y` is room for k polynomials, and is left wiped. For decaps it must
 * also be a kem_poly. */
void m0plus_kem_keygen(const kem_parameters *set, uint8_t *ek, uint8_t *dk, const uint8_t *random);
void m0plus_kem_encaps(const kem_parameters *set, kem_encoded *y, uint8_t *ciphertext,
                       uint8_t *secret, const uint8_t *ek, const uint8_t *random);
void m0plus_kem_decaps(const kem_parameters *set, kem_encoded *y, uint8_t *secret,
                       const uint8_t *ciphertext, const uint8_t *dk);
m0plus_ml_kem_status m0plus_kem_check_ek(const kem_parameters *set, const uint8_t *ek,
                                         size_t ek_bytes);
m0plus_ml_kem_status m0plus_kem_check_dk(const kem_parameters *set, const uint8_t *dk,
                                         size_t dk_bytes);

/* Returns zero only if the two are the same, in constant time. */
uint32_t m0plus_kem_difference(const uint8_t *a, const uint8_t *b, size_t bytes);

#endif
