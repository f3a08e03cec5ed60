/* The matrix A (FIPS 204, algorithms 30 and 32), and its products with vectors. A is public.
 * All of these use scratch->sponge and scratch->block. */
#ifndef M0PLUS_DSA_MATRIX_H
#define M0PLUS_DSA_MATRIX_H

#include "ml_dsa/scratch.h"
#include "ml_dsa/set.h"

/* s1 in a secret key, or y or z in a signature. */
typedef struct {
    const uint8_t *packed;
    const dsa_format *format;
    size_t length;
    dsa_poly *transforms; /* Room for them all, or NULL to transform each whenever it is needed. */
} dsa_vector;

/* Takes the candidates below q from `groups` groups of 24 bytes, at least one. Returns how many.
 * The bytes are word-aligned. They may share p's buffer if they start 8 * groups or more after p.
 */
M0PLUS_ROUTINE(size_t, m0plus_dsa_take_uniform, (int32_t *p, const uint8_t *bytes, size_t groups));

/* One entry of A. Out: 0 <= entry < q. */
void m0plus_dsa_expand_entry(dsa_poly entry, const uint8_t *rho, size_t row, size_t column,
                             dsa_scratch *scratch);

/* sum += an entry of A times scratch->poly, with the bounds of dsa_multiply_add. */
void m0plus_dsa_add_entry_product(dsa_compact *sum, const uint8_t *rho, size_t row, size_t column,
                                  dsa_scratch *scratch);

/* m0plus_dsa_ntt of one of a vector's polynomials. */
void m0plus_dsa_transform(dsa_poly p, const dsa_vector *vector, size_t column);

/* Fills vector->transforms, if there is room for them. */
void m0plus_dsa_transform_all(const dsa_vector *vector);

/* One row of A times the vector, out of the NTT domain. Also uses scratch->poly.
 * Out: |product| < 140 q. */
void m0plus_dsa_multiply_row(dsa_poly product, const uint8_t *rho, size_t row,
                             const dsa_vector *vector, dsa_scratch *scratch);

#endif
