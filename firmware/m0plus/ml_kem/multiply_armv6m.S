/* Products in the NTT domain. multiply_portable.c has the same steps and their bounds.
 *
 * r0: the sum, r1: a, r2: b. r7: q, between pairs.
 * r8: the zetas, r9: KEM_HALF_STEP, r10: KEM_PRODUCT_MULTIPLIER, r11: q, r12: a's end, lr: 8.
 */
#include "common/assembly.inc"
#if M0PLUS_ASSEMBLY
#include "ml_kem/field.inc"

/* Pair `index` of the octet at r2, to r3 and r4, by the widest loads that alignment allows. */
.macro decode_pair index
    .if \index == 0
    ldr r4, [r2]
    lsls r3, r4, #20
    lsrs r3, #20
    lsls r4, #8
    lsrs r4, #20
    .elseif \index == 1
    ldrb r3, [r2, #3]
    ldrh r4, [r2, #4]
    lsls r5, r4, #28
    lsrs r5, #20
    orrs r3, r5
    lsrs r4, #4
    .elseif \index == 2
    ldrh r3, [r2, #6]
    ldrb r4, [r2, #8]
    lsrs r5, r3, #12
    lsls r4, #4
    orrs r4, r5
    lsls r3, #20
    lsrs r3, #20
    .else
    ldr r3, [r2, #8]
    lsrs r4, r3, #20
    lsls r3, #12
    lsrs r3, #20
    .endif
.endm

/* `combine` adds or subtracts the term that X^2 wraps round. */
.macro multiply_pair index, combine
    decode_pair \index
    mov r5, r8
    ldr r5, [r5, #\index / 2 * 4]
    muls r5, r4
    add r5, r9
    from_fraction r5, r7
    ldrh r6, [r1, #4 * \index]
    ldrh r7, [r1, #4 * \index + 2]
    muls r5, r7 /* a1 b1 zeta */
    muls r4, r6 /* a0 b1 */
    muls r6, r3 /* a0 b0 */
    muls r3, r7 /* a1 b0 */
    \combine r6, r5
    adds r3, r4
    mov r4, r10
    mov r7, r11
    .irp value, r6, r3
    muls \value, r4
    add \value, r9
    from_fraction \value, r7
    .endr
    lsls r3, #16
    ldr r4, [r0]
    adds r4, r6
    adds r4, r3
    stm r0!, {r4}
.endm

function m0plus_kem_multiply_add
    push_all
    ldr r4, [sp, #36]
    lsls r4, #4
    adds r4, r1
    mov r12, r4
    movs r4, #12
    muls r4, r3
    adds r2, r4
    lsls r3, #3
    adds r0, r3
    adds r0, r3
    movs r4, #8
    mov lr, r4
    ldr r4, =m0plus_kem_zetas + 4 * 64
    adds r4, r3
    mov r8, r4
    ldr r4, =KEM_HALF_STEP
    mov r9, r4
    ldr r4, =KEM_PRODUCT_MULTIPLIER
    mov r10, r4
    ldr r7, =KEM_Q
    mov r11, r7
1:  multiply_pair 0, adds
    multiply_pair 1, subs
    multiply_pair 2, adds
    multiply_pair 3, subs
    add r8, lr
    adds r1, #16
    adds r2, #12
    cmp r1, r12
    beq 2f
    b 1b
2:  pop_all_and_return
end_function m0plus_kem_multiply_add

#endif
