/* Three functions that lie 8 KiB apart, so that they share sets of a cache with two ways. */
    .syntax unified
    .thumb

    .macro rival name
    .section .text.\name, "ax"
    .balign 8192
    .type \name, %function
\name:
    .rept 127
    nop
    .endr
    bx lr
    .size \name, . - \name
    .endm

    rival first
    rival second
    rival third

    .section .text.thrash, "ax"
    .global thrash
    .type thrash, %function
thrash:
    push {r4, lr}
    movs r4, #100
    ldr r0, [r0]
    eors r0, r4
1:  bl first
    bl second
    bl third
    subs r4, #1
    bne 1b
    pop {r4, pc}
    .size thrash, . - thrash
