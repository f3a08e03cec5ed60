/* The matrix A (FIPS 204, algorithms 30 and 32), and its products with vectors. A is public.
 * All of these use scratch->sponge and scratch->block. */
#ifndef M0PLUS_DSA_MATRIX_H
#define M0PLUS_DSA_MATRIX_H

#include "ml_dsa/scratch.h"
#include "ml_dsa/set.h"

/* s1 in a secret key, or z in a signature. */
typedef struct {
    const uint8_t *packed;
    const dsa_format *format;
    size_t length;
    dsa_poly *transforms; /* Of them all, or NULL to transform each whenever it is needed. */
} dsa_vector;

/* Takes the candidates below q from `groups` groups of three lanes of a Keccak state, at least
 * one. A group has 8 candidates. Returns how many it took. */
M0PLUS_ROUTINE(size_t, m0plus_dsa_take_uniform, (int32_t *p, const uint32_t *lanes, size_t groups));

/* One entry of A. Out: 0 <= entry < q. Overwrites up to 7 words after it. */
void m0plus_dsa_expand_entry(int32_t *entry, const uint8_t *rho, size_t row, size_t column,
                             dsa_scratch *scratch);

/* sum += an entry of A times scratch->poly, with the bounds of dsa_multiply_add. */
void m0plus_dsa_add_entry_product(dsa_compact *sum, const uint8_t *rho, size_t row, size_t column,
                                  dsa_scratch *scratch);

/* Unpacks a polynomial and applies m0plus_dsa_ntt. */
void m0plus_dsa_transform(dsa_poly p, const uint8_t *packed, const dsa_format *format);

/* One row of A times the vector, out of the NTT domain. Also uses scratch->poly.
 * Out: |product| < 140 q. */
void m0plus_dsa_multiply_row(dsa_poly product, const uint8_t *rho, size_t row,
                             const dsa_vector *vector, dsa_scratch *scratch);

#endif
