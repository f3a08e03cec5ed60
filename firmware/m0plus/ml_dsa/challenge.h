/* The challenge c, and its products, which need no NTT: c has at most 60 terms, each 1 or -1.
 *
 * Addresses depend on c, and never on the other factor. That factor is in scratch->poly, which a
 * product overwrites, along with the rest of the scratch.
 */
#ifndef M0PLUS_DSA_CHALLENGE_H
#define M0PLUS_DSA_CHALLENGE_H

#include "ml_dsa/scratch.h"
#include "ml_dsa/set.h"

/* c is held as the positions of its tau terms, those that are -1 first, and the number of those. */
#define DSA_CHALLENGE_BYTES(tau) ((tau) + 1)

/* Algorithm 29. */
void m0plus_dsa_sample_challenge(uint8_t *c, const uint8_t *c_tilde, const dsa_set *set,
                                 dsa_scratch *scratch);

/* scratch->poly *= c. In: |poly| <= eta. Out: |poly| <= beta. */
void m0plus_dsa_multiply_secret(const uint8_t *c, const dsa_set *set, dsa_scratch *scratch);

/* w -= c * t1 * 2^13. In: 0 <= t1 < 2^10. Changes w by under 61 q. */
void m0plus_dsa_subtract_t1_product(dsa_poly w, const uint8_t *c, const dsa_set *set,
                                    dsa_scratch *scratch);

/* Puts a quarter of c * t0, from `first` on, in scratch->quarter, and keeps scratch->poly.
 * In: |t0| <= 2^12. Out: |quarter| <= tau * 2^12. */
void m0plus_dsa_multiply_t0(size_t first, const uint8_t *c, const dsa_set *set,
                            dsa_scratch *scratch);

/* Sums rows of 64 words, modulo 2^32. The list has rows to subtract, NULL, rows to add, and NULL.
 * The sums may overlap rows that start no lower than they do. */
M0PLUS_ROUTINE(void, m0plus_dsa_sum_rows,
               (uint32_t sums[DSA_QUARTER], const uint32_t *const *rows));

#endif
