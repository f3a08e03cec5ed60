/* Products in the NTT domain. multiply_portable.c has the same steps and their bounds.
 *
 * r0: the sum, r1: a, r2: b. r7: q, between pairs.
 * r8: the zetas, r9: KEM_HALF_STEP, r10: KEM_PRODUCT_MULTIPLIER, r11: q, r12: a's end, lr: a zeta.
 */
#include "common/assembly.inc"
#if M0PLUS_ASSEMBLY
#include "ml_kem/field.inc"

/* `combine` adds or subtracts the term that X^2 wraps round. */
.macro multiply_pair index, combine
    decode_pair r3, r4, r5, r2, (3 * \index)
    mov r5, lr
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
    lsls r4, #3
    adds r4, r1
    mov r12, r4
    lsls r3, #1
    adds r2, r3
    lsls r3, #1
    adds r2, r3
    adds r0, r3
    adds r0, r3
    ldr r4, =m0plus_kem_zetas + 4 * 64
    adds r4, r3
    mov r8, r4
    ldr r4, =KEM_HALF_STEP
    mov r9, r4
    ldr r4, =KEM_PRODUCT_MULTIPLIER
    mov r10, r4
    ldr r7, =KEM_Q
    mov r11, r7
1:  mov r3, r8
    ldm r3!, {r4}
    mov r8, r3
    mov lr, r4
    multiply_pair 0, adds
    multiply_pair 1, subs
    adds r1, #8
    adds r2, #6
    cmp r1, r12
    bne 1b
    pop_all_and_return
end_function m0plus_kem_multiply_add

#endif
