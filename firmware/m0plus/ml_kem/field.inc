/* field.h for assembly. */
#include "ml_kem/field.h"

/* As kem_from_fraction. */
.macro from_fraction value, q
    lsrs \value, #12
    muls \value, \q
    lsrs \value, #20
.endm
