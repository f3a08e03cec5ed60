/* field.h, and the 12-bit encoding, for assembly. */
#include "ml_kem/field.h"

/* As kem_from_fraction. */
.macro from_fraction value, q
    lsrs \value, #12
    muls \value, \q
    lsrs \value, #20
.endm

/* Two coefficients from the three bytes at [from, #offset]. */
.macro decode_pair even, odd, scratch, from, offset
    ldrb \even, [\from, #\offset]
    ldrb \odd, [\from, #\offset + 1]
    lsls \scratch, \odd, #28
    lsrs \scratch, #20
    orrs \even, \scratch
    ldrb \scratch, [\from, #\offset + 2]
    lsrs \odd, #4
    lsls \scratch, #4
    orrs \odd, \scratch
.endm
