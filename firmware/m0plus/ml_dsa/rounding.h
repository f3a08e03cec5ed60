/* High and low bits, range checks and hints (FIPS 204, section 7.4), without a branch on a
 * coefficient. */
#ifndef M0PLUS_DSA_ROUNDING_H
#define M0PLUS_DSA_ROUNDING_H

#include "ml_dsa/ring.h"

typedef struct {
    int32_t gamma2;
    int32_t reciprocal; /* 2^34 / (2 * gamma2), rounded down. */
    int32_t high_values;
} dsa_rounding;

#define DSA_ROUNDING(high_values)                                                                  \
    {(DSA_Q - 1) / (2 * (high_values)), (INT64_C(high_values) << 34) / (DSA_Q - 1), high_values}

/* A polynomial with coefficients in [0, 2^24), in three quarters of the space. */
typedef struct {
    uint16_t upper[DSA_N];
    uint8_t lower[DSA_N];
} dsa_compact;

static inline int32_t dsa_load(const dsa_compact *p, size_t j) {
    return p->upper[j] << 8 | p->lower[j];
}

static inline void dsa_store(dsa_compact *p, size_t j, int32_t value) {
    p->lower[j] = (uint8_t)value;
    p->upper[j] = (uint16_t)(value >> 8);
}

/* Algorithm 35 on t + s2. In: |t + s2| < 255 q. Out: t1 in place of t, and t0 in place of s2. */
void m0plus_dsa_power2round(dsa_poly t, dsa_poly s2);

/* Algorithm 36. In: |w| < 254 q. Out: w1 in place of w, and low = 2 * (w0 + gamma2) + (w1 == 0).
 *
 * That last bit is all that a hint needs of w1: adding d to w changes w1 exactly when low + 2 * d
 * leaves [1, 4 * gamma2 + 1], for |d| <= 2 * gamma2. */
M0PLUS_ROUTINE(void, m0plus_dsa_decompose,
               (dsa_poly w, dsa_compact *low, int32_t gamma2, int32_t reciprocal));

/* Algorithm 40 for a hint of 1, on what m0plus_dsa_decompose gave. It branches: for public data. */
int32_t m0plus_dsa_use_hint(int32_t w1, int32_t low, const dsa_rounding *rounding);

/* The next three return a negative number if they find a coefficient out of bounds. Only its sign
 * may be made public. In: |p|, |addend|, |cs2| and the bound < 2^28. */

/* Requires |p| < bound of `count` coefficients. */
int32_t m0plus_dsa_check(const int32_t *p, size_t count, int32_t bound);

/* Adds to `count` coefficients of p, and requires |p| < bound. */
int32_t m0plus_dsa_add_and_check(int32_t *p, const int32_t *addend, size_t count, int32_t bound);

/* Takes cs2 from the w0 in `low`, and requires |w0| < gamma2 - beta. If not, `low` is spoilt. */
int32_t m0plus_dsa_subtract_and_check(dsa_compact *low, const dsa_poly cs2, int32_t gamma2,
                                      int32_t beta);

/* Algorithm 39 for `count` coefficients of `low` from `first` on. In: |ct0| < 2^28. Puts each hint
 * in place of its coefficient's lower byte, and returns their sum. */
uint32_t m0plus_dsa_make_hints(dsa_compact *low, size_t first, const int32_t *ct0, size_t count,
                               int32_t gamma2);

#endif
