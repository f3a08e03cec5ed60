/* Arithmetic modulo q = 3329 with a 32-bit multiplier. For C and assembly files.
 *
 * A product is found as a fraction, after Plantard ("Efficient word size modular arithmetic",
 * 2021). Let M = z * 2^32 / q + e be a whole number. Then a * M mod 2^32 is (a * z mod q) * 2^32 /
 * q + a * e. Its top 20 bits, times q, have a * z mod q in their top 12 bits, if the error a * e
 * makes up for the 12 bits dropped and is less than one step: 4095 <= a * e < 2^32 / q =
 * 1,290,167.4.
 *
 * With 18 < e <= 19 that holds for 228 <= a < 2^16, so no rounding constant is needed, and a
 * product takes four instructions. Coefficients are therefore kept positive, by adding multiples of
 * q. That also lets one instruction add or subtract two of them.
 */
#ifndef M0PLUS_KEM_FIELD_H
#define M0PLUS_KEM_FIELD_H

#define KEM_Q 3329
#define KEM_LEAST_FACTOR 228

/* A product of polynomials is reduced from up to 30 bits, for which e must be tiny. It is 2 / q for
 * z = 2800, so all such products come out multiplied by 2800, which is -529. Half a step is added,
 * so that the sum may have either sign: |a| < 2^30 - 2^23. */
#define KEM_PRODUCT_FACTOR (-529)
#define KEM_PRODUCT_MULTIPLIER 0xd751e602
#define KEM_HALF_STEP (KEM_STEP / 2)
#define KEM_UNDO_PRODUCT 988 /* -529 * 988 = 1 mod q */

/* For compression: 2^32 / q is KEM_STEP + 0.41. encode_portable.c explains the other. */
#define KEM_STEP 1290167
#define KEM_ROUNDING_11 ((1 << 20) - 314)

#ifndef __ASSEMBLER__
#include <stdint.h>

/* For constants only: it divides. */
#define KEM_FRACTION(z) ((uint32_t)(((uint64_t)((z) % KEM_Q) << 32) / KEM_Q))
#define KEM_MULTIPLIER(z) (KEM_FRACTION(z) + 19)

_Static_assert(KEM_PRODUCT_MULTIPLIER == KEM_FRACTION(KEM_Q + KEM_PRODUCT_FACTOR) + 1, "z = -529");
_Static_assert((uint32_t)(KEM_PRODUCT_MULTIPLIER * (uint64_t)KEM_Q) == 2, "e = 2 / q");
_Static_assert(KEM_STEP == KEM_FRACTION(1), "2^32 / q");
_Static_assert((KEM_Q + KEM_PRODUCT_FACTOR) * KEM_UNDO_PRODUCT % KEM_Q == 1, "an inverse");

/* In: r * 2^32 / q + error, with 4095 <= error < 2^32 / q. Out: r, in [0, q). */
static inline uint32_t kem_from_fraction(uint32_t fraction) {
    return (fraction >> 12) * KEM_Q >> 20;
}

/* In: KEM_LEAST_FACTOR <= a < 2^16, and KEM_MULTIPLIER(z). Out: a * z mod q, in [0, q). */
static inline uint32_t kem_times(uint32_t a, uint32_t multiplier) {
    return kem_from_fraction(a * multiplier);
}
#endif

#endif
