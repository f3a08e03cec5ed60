#include "common/assembly.inc"
#include "ml_dsa/ring.h"
#if M0PLUS_ASSEMBLY

.macro take candidate
    cmp \candidate, lr
    bhs 2f
    stm r0!, {\candidate}
2:
.endm

/* Three words hold four candidates. r0: p, r1: bytes, r3: 2^23 - 1, r12: the bytes' end, lr: q. */
function m0plus_dsa_take_uniform
    push {r0, r4-r7, lr}
    movs r3, #24
    muls r2, r3
    adds r2, r1
    mov r12, r2
    ldr r3, =DSA_Q
    mov lr, r3
    ldr r3, =0x7fffff
1:  .rept 2
    ldm r1!, {r4-r6}
    lsrs r7, r4, #24
    ands r4, r3
    take r4
    lsls r4, r5, #8
    orrs r4, r7
    ands r4, r3
    take r4
    lsrs r5, #16
    lsls r4, r6, #16
    orrs r4, r5
    ands r4, r3
    take r4
    lsrs r6, #8
    ands r6, r3
    take r6
    .endr
    cmp r1, r12
    bne 1b
    pop {r1}
    subs r0, r1
    lsrs r0, #2
    pop {r4-r7, pc}
end_function m0plus_dsa_take_uniform

#endif
