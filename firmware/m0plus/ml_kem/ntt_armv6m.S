/* The transforms. The even and the odd coefficients go through the same butterflies, so a word of
 * two is loaded, added and stored as one. Four words make two layers in one pass.
 *
 * r0: the words, r1: q, r2: a multiplier, r3: scratch, r4 to r7: four words.
 * r8 and r9: the zetas of the pass's wider and narrower layer. r10: the end of a group's first
 * quarter, r12: the polynomial's end. In the inverse, r11 and lr: 9q and q in both halves.
 */
#include "common/assembly.inc"
#if M0PLUS_ASSEMBLY
#include "ml_kem/field.inc"

#define POLY_BYTES 512
#define BOTH_HALVES 0x10001

/* Both halves of `from`, which is destroyed, times r2. Bounds are those of kem_times. */
.macro times to, from
    uxth \to, \from
    lsrs \from, #16
    muls \to, r2
    from_fraction \to, r1
    muls \from, r2
    from_fraction \from, r1
    lsls \from, #16
    orrs \to, \from
.endm

/* Algorithm 9, lines 8 to 10. */
.macro forward low, high
    times r3, \high
    subs \high, \low, r3
    adds \low, r3
.endm

/* Algorithm 10, lines 8 to 10. In: below 8q, so that the difference is in (q, 17q). */
.macro inverse low, high
    subs r3, \high, \low
    add r3, r11
    adds \low, \high
    times \high, r3
.endm

/* In: below 18q. */
.macro scale word
    mov r3, lr
    adds r3, \word
    times \word, r3
.endm

.macro zeta pointer, offset=0
    mov r2, \pointer
    ldr r2, [r2, #\offset]
.endm

.macro two_forward_layers
    zeta r8
    forward r4, r6
    forward r5, r7
    zeta r9
    forward r4, r5
    zeta r9, 4
    forward r6, r7
.endm

/* In: below 4q. Out: r4 below 16q or, if it is reduced, q; r5 below 2q; the others below q. */
.macro two_inverse_layers reduce
    zeta r9, 4
    inverse r4, r5
    zeta r9
    inverse r6, r7
    zeta r8
    inverse r4, r6
    inverse r5, r7
    .if \reduce
    ldr r2, =m0plus_kem_zetas
    ldr r2, [r2]
    scale r4
    .endif
.endm

/* Two layers on words that are `stride` bytes apart. The wider layer starts at zeta `first`, and
 * goes through the table in `direction`. */
.macro pass stride, first, direction, layers:vararg
    ldr r2, =m0plus_kem_zetas + 4 * \first
    mov r8, r2
    ldr r2, =m0plus_kem_zetas + 8 * \first
    mov r9, r2
1:  .if \stride == 4
    ldm r0!, {r4-r7}
    subs r0, #16
    \layers
    stm r0!, {r4-r7}
    .else
    movs r2, #\stride
    adds r2, r0
    mov r10, r2
2:  ldr r4, [r0]
    ldr r5, [r0, #\stride]
    last_two ldr, \stride
    \layers
    last_two str, \stride
    str r5, [r0, #\stride]
    stm r0!, {r4}
    cmp r0, r10
    bne 2b
    adds r0, #3 * \stride
    .endif
    ldr r2, =4 * \direction
    add r8, r2
    add r9, r2
    add r9, r2
    cmp r0, r12
    bne 1b
    rewind POLY_BYTES
.endm

/* An offset reaches only 124 bytes. */
.macro last_two access, stride
    .if 3 * \stride <= 124
    \access r6, [r0, #2 * \stride]
    \access r7, [r0, #3 * \stride]
    .else
    movs r3, #2 * \stride
    \access r6, [r0, r3]
    movs r3, #3 * \stride
    \access r7, [r0, r3]
    .endif
.endm

.macro rewind bytes
    ldr r2, =\bytes
    subs r0, r2
.endm

/* The widest layer is alone in its pass: r0 and r7 walk the two halves. */
.macro widest_layer layer
    ldr r7, =POLY_BYTES / 2
    adds r7, r0
1:  ldr r4, [r0]
    ldr r5, [r7]
    \layer r4, r5
    stm r0!, {r4}
    stm r7!, {r5}
    cmp r7, r12
    bne 1b
.endm

.macro begin
    push_all
    ldr r1, =POLY_BYTES
    adds r1, r0
    mov r12, r1
    ldr r1, =KEM_Q
.endm

function m0plus_kem_ntt
    begin
    ldr r2, =m0plus_kem_zetas
    ldr r2, [r2, #4]
    widest_layer forward
    rewind POLY_BYTES / 2
    pass 64, 2, 1, two_forward_layers
    pass 16, 8, 1, two_forward_layers
    pass 4, 32, 1, two_forward_layers
    pop_all_and_return
end_function m0plus_kem_ntt

/* r6: m0plus_kem_final_scales. */
.macro final_inverse low, high
    ldr r2, [r6, #4]
    inverse \low, \high
    ldr r2, [r6]
    scale \low
.endm

function m0plus_kem_inverse_ntt
    begin
    ldr r2, =9 * KEM_Q * BOTH_HALVES
    mov r11, r2
    ldr r2, =KEM_Q * BOTH_HALVES
    mov lr, r2
    pass 4, 63, -1, two_inverse_layers 1  /* Below 4q, to below 2q. */
    pass 16, 15, -1, two_inverse_layers 1 /* Below 2q, still. */
    pass 64, 3, -1, two_inverse_layers 0  /* Below 8q. */
    ldr r6, =m0plus_kem_final_scales
    widest_layer final_inverse
    pop_all_and_return
end_function m0plus_kem_inverse_ntt

#endif
