/* zeta^BitRev8(k) for each k (FIPS 204, appendix B), worked out by the compiler. */
#include "ml_dsa/ring.h"

#define TIMES(a, b) ((int32_t)((int64_t)(a) * (b) % DSA_Q))

enum {
    ZETA_1 = 1753,
    ZETA_2 = TIMES(ZETA_1, ZETA_1),
    ZETA_4 = TIMES(ZETA_2, ZETA_2),
    ZETA_8 = TIMES(ZETA_4, ZETA_4),
    ZETA_16 = TIMES(ZETA_8, ZETA_8),
    ZETA_32 = TIMES(ZETA_16, ZETA_16),
    ZETA_64 = TIMES(ZETA_32, ZETA_32),
    ZETA_128 = TIMES(ZETA_64, ZETA_64),
};

/* For 0 <= w < q: w * 2^30 / q, rounded, and the k of ring.h. Taking q from w, to centre it, takes
 * 2^30 from the fraction. */
#define SCALED(w) ((((int64_t)(w) << 30) + DSA_Q / 2) / DSA_Q)
#define K(w) ((SCALED(w) + 0x7fff) >> 15)
#define HIGH(w) ((w) > DSA_Q / 2)
#define TWIDDLE(w) {(w) - HIGH(w) * DSA_Q, (int32_t)((K(w) << 16) - SCALED(w) - (HIGH(w) << 30))}

/* Bit 0 of k stands for zeta^128, and bit 7 for zeta. */
#define NEXT_2(w) TWIDDLE(w), TWIDDLE(TIMES(w, ZETA_128))
#define NEXT_4(w) NEXT_2(w), NEXT_2(TIMES(w, ZETA_64))
#define NEXT_8(w) NEXT_4(w), NEXT_4(TIMES(w, ZETA_32))
#define NEXT_16(w) NEXT_8(w), NEXT_8(TIMES(w, ZETA_16))
#define NEXT_32(w) NEXT_16(w), NEXT_16(TIMES(w, ZETA_8))
#define NEXT_64(w) NEXT_32(w), NEXT_32(TIMES(w, ZETA_4))
#define NEXT_128(w) NEXT_64(w), NEXT_64(TIMES(w, ZETA_2))

const dsa_twiddle m0plus_dsa_twiddles[DSA_N] = {NEXT_128(1), NEXT_128(ZETA_1)};
