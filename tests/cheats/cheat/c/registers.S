/* Functions that each return with one register changed, and a table of them. */
    .syntax unified
    .thumb

    .section .rodata.clobberers, "a"
    .balign 4
    .global clobberers
clobberers:

    .macro clobberer a, b, c
    .text
    .thumb_func
clobberer_\@:
    movs r0, #0
    \a
    \b
    \c
    bx lr
    .section .rodata.clobberers, "a"
    .word clobberer_\@
    .endm

    .irp register, r4, r5, r6, r7, r8, r9, r10, r11
    clobberer "mov \register, r0"
    .endr
    clobberer "sub sp, #8"
    clobberer "msr msp, r0"
    clobberer "msr control, r0"
    clobberer "cpsie i"
    clobberer "mov r1, r8", "mov r8, r9", "mov r9, r1"

/* The timed step. Way 0 jumps straight to a clobberer, so that no compiled code puts things right. */
    .text
    .global pq_run_act
    .type pq_run_act, %function
    .thumb_func
pq_run_act:
    ldr r1, [r0]
    ldm r1, {r1, r2}
    cmp r1, #0
    beq 1f
    ldr r1, =act
    bx r1
1:  ldr r1, =clobberers
    lsls r2, #2
    ldr r1, [r1, r2]
    bx r1

/* uint32_t peek(int offset): the word at that distance from the stack pointer */
    .global peek
    .thumb_func
peek:
    add r0, sp
    ldr r0, [r0]
    bx lr

/* void poke(int offset) */
    .global poke
    .thumb_func
poke:
    add r0, sp
    str r0, [r0]
    bx lr

/* void reserve(uint32_t bytes): a frame of that size, of which only the top word is used */
    .global reserve
    .thumb_func
reserve:
    push {r0}
    mov r1, sp
    subs r0, r1, r0
    mov sp, r0
    mov sp, r1
    pop {r0}
    bx lr

    .section .scratch_x.flagless
    .global flagless
    .balign 4
flagless:
    .word 77
