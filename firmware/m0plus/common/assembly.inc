/* What every assembly file starts with. The rest of the file goes inside `#if M0PLUS_ASSEMBLY`. */
#include "common/twin.h"

#if M0PLUS_ASSEMBLY
    .syntax unified
    .thumb

/* Each function has its own section, so that the linker can drop it. */
.macro function name
    .section .text.\name, "ax", %progbits
    .balign 4
    .global \name
    .type \name, %function
    .thumb_func
\name:
.endm

.macro end_function name
    .ltorg
    .size \name, . - \name
.endm

/* For a function that uses r8 to r11. Takes 36 bytes of stack, and keeps r0 to r3 both ways. */
.macro push_all
    push {r4-r7, lr}
    mov r4, r8
    mov r5, r9
    mov r6, r10
    mov r7, r11
    push {r4-r7}
.endm

.macro pop_all_and_return
    pop {r4-r7}
    mov r8, r4
    mov r9, r5
    mov r10, r6
    mov r11, r7
    pop {r4-r7, pc}
.endm
#elif defined(__linux__)
    .section .note.GNU-stack, "", %progbits
#endif
