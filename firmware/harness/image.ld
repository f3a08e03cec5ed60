/* The layout of an image. pqpico/build fills in the @names@, and the SDK's crt0 needs the __names.
 *
 * SRAM, from the bottom:
 *   the scheme's stack, so that an overflow runs into the MPU's guard and not into data
 *   code, with --code sram; data; the request and the result
 *   the heap
 *   scratch X and Y: the scheme's sections for them, and at the top the harness's stack, which the
 *   fault handlers use too
 *
 * In flash, the scheme and the helpers that it calls come first and together. So a change to the
 * harness does not move them in the cache, and they do not evict each other needlessly.
 *
 * The .scheme_ sections are what the scheme is charged for. pqpico/build/sections.py has given each
 * section of libscheme.a one of the names that they take, and refuses an image with any other.
 */
MEMORY
{
    FLASH (rx) : ORIGIN = 0x10000000, LENGTH = 2M
    RAM (rwx) : ORIGIN = 0x20000000, LENGTH = 256K
    SCRATCH_X (rwx) : ORIGIN = 0x20040000, LENGTH = 4K
    SCRATCH_Y (rwx) : ORIGIN = 0x20041000, LENGTH = 2K
    HARNESS_STACK (rw) : ORIGIN = 0x20041800, LENGTH = 2K
}
REGION_ALIAS("CODE", @PQ_CODE_REGION@)
ENTRY(_entry_point)

SECTIONS
{
    .boot : {
        __flash_binary_start = .;
        KEEP(*(.boot2))
        __logical_binary_start = .;
        KEEP(*(.vectors .binary_info_header))
        KEEP(*(.reset))
        . = ALIGN(1K);
    } > FLASH

    /* In flash even with --code sram. */
    .scheme_flash : {
        *libscheme.a:(.flashdata*)
        . = ALIGN(8);
    } > FLASH

    /* Unless a size was asked for, the stack has all that the rest leaves, less room for alignment. */
    .stack (NOLOAD) : {
        pq_stack_bottom = .;
        . += @PQ_STACK_BYTES@ ? @PQ_STACK_BYTES@ : (LENGTH(RAM) - 1K - @PQ_ALIGNMENT_BYTES@ - @PQ_HEAP_BYTES@
            - (ORIGIN(CODE) == ORIGIN(RAM) ? SIZEOF(.scheme_text) + SIZEOF(.text) : 0)
            - SIZEOF(.ram_vector_table) - SIZEOF(.scheme_data) - SIZEOF(.data)
            - SIZEOF(.scheme_noinit) - SIZEOF(.scheme_bss) - SIZEOF(.bss) - SIZEOF(.frames)) / 1K * 1K;
        pq_stack_top = .;
        . += 256;
        pq_stack_fence_end = .;
    } > RAM
    .ram_vector_table (NOLOAD) : ALIGN(256) { *(.ram_vector_table) } > RAM

    .scheme_text : ALIGN_WITH_INPUT {
        __ram_text_start__ = .;
        pq_code_start = .;
        *libscheme.a:(.text* .rodata*)
        *(.got .got.plt)
        . = ALIGN(8);
        pq_code_end = .;
    } > CODE AT > FLASH
    __ram_text_source__ = LOADADDR(.scheme_text);
    pq_code_source = __ram_text_source__;

    /* As in the SDK's own layout, libgcc runs from SRAM. It goes in .data. */
    .text : ALIGN_WITH_INPUT {
        *_aeabi.S.o*(.text*)
        */divider_hardware.S.o*(.text*)
        */malloc.c.o*(.text*)
        *(.text.pq_randombytes .text._sbrk)
        *libc.a:(.text* .rodata*)
        *libg.a:(.text* .rodata*)

        *(EXCLUDE_FILE(*libgcc.a:) .text*)
        *(EXCLUDE_FILE(*libgcc.a:) .rodata*)
        *(.flashdata*)
        . = ALIGN(4);
        __preinit_array_start = .;
        KEEP(*(SORT(.preinit_array.*) .preinit_array))
        __preinit_array_end = .;
        __init_array_start = .;
        KEEP(*(SORT(.init_array.*) .init_array))
        __init_array_end = .;
        __binary_info_start = .;
        KEEP(*(.binary_info.keep.*))
        *(.binary_info.*)
        __binary_info_end = .;
        . = ALIGN(8);
        __ram_text_end__ = .;
    } > CODE AT > FLASH

    /* pq_data and pq_bss hold the globals of the scheme and the C library. Each call resets them. */
    .scheme_data : ALIGN_WITH_INPUT {
        __data_start__ = .;
        pq_data_start = .;
        *libscheme.a:(.data* .time_critical*)
        . = ALIGN(8);
    } > RAM AT > FLASH
    __etext = LOADADDR(.scheme_data);
    pq_data_source = __etext;

    .data : ALIGN_WITH_INPUT {
        *:*mallocr.o(.data*)
        *libc.a:(.data*) *libg.a:(.data*) *libm.a:(.data*)
        . = ALIGN(4);
        pq_data_end = .;
        *(.text* .rodata* .time_critical* .data* .after_data.*)
        . = ALIGN(4);
        __mutex_array_start = .;
        KEEP(*(SORT(.mutex_array.*) .mutex_array))
        __mutex_array_end = .;
        . = ALIGN(8);
        __data_end__ = .;
    } > RAM AT > FLASH

    /* The harness, and not crt0, gives these two their first values. */
    .scheme_scratch_x : ALIGN_WITH_INPUT {
        pq_scratch_x_start = .;
        *libscheme.a:(.scratch_x*)
        . = ALIGN(4);
        pq_scratch_x_end = .;
    } > SCRATCH_X AT > FLASH
    pq_scratch_x_source = LOADADDR(.scheme_scratch_x);
    .scheme_scratch_y : ALIGN_WITH_INPUT {
        pq_scratch_y_start = .;
        *libscheme.a:(.scratch_y*)
        . = ALIGN(4);
        pq_scratch_y_end = .;
    } > SCRATCH_Y AT > FLASH
    pq_scratch_y_source = LOADADDR(.scheme_scratch_y);
    __flash_binary_end = LOADADDR(.data) + SIZEOF(.data) + SIZEOF(.scheme_scratch_x) + SIZEOF(.scheme_scratch_y);

    .scheme_noinit (NOLOAD) : {
        pq_noinit_start = .;
        *libscheme.a:(.uninitialized_data*)
        . = ALIGN(4);
        pq_noinit_end = .;
    } > RAM AT > RAM
    .scheme_bss (NOLOAD) : {
        __bss_start__ = .;
        pq_bss_start = .;
        *libscheme.a:(.bss* COMMON)
        . = ALIGN(4);
    } > RAM AT > RAM
    .bss (NOLOAD) : {
        *:*mallocr.o(.bss* COMMON)
        *libc.a:(.bss* COMMON) *libg.a:(.bss* COMMON) *libm.a:(.bss* COMMON)
        . = ALIGN(4);
        pq_bss_end = .;
        *(.bss* COMMON .uninitialized_data*)
        . = ALIGN(4);
        __bss_end__ = .;
    } > RAM AT > RAM

    .frames (NOLOAD) : ALIGN(8) {
        pq_request_buffer = .;
        . += @PQ_REQUEST_BYTES@;
        pq_request_buffer_end = .;
        . = ALIGN(8) + 64;
        pq_request_fence_end = .;
        pq_result_buffer = .;
        . += @PQ_RESULT_BYTES@;
        pq_result_buffer_end = .;
        . = ALIGN(8);
    } > RAM AT > RAM
    .heap (NOLOAD) : {
        pq_heap_bottom = .;
        . += @PQ_HEAP_BYTES@;
    } > RAM AT > RAM
    pq_heap_top = ORIGIN(RAM) + LENGTH(RAM);

    __StackLimit = pq_heap_top;
    __StackBottom = ORIGIN(HARNESS_STACK);
    __StackTop = ORIGIN(HARNESS_STACK) + LENGTH(HARNESS_STACK);
    __scratch_x_source__ = 0; /* which ends crt0's table of things to copy */
    __scratch_x_start__ = 0;
    __scratch_x_end__ = 0;
    __scratch_y_source__ = 0;
    __scratch_y_start__ = 0;
    __scratch_y_end__ = 0;

    /DISCARD/ : { *(.ARM.exidx* .ARM.extab* .eh_frame* .init .fini .fini_array* .stack .stack1 .heap) }
}

ASSERT(__logical_binary_start - __flash_binary_start == 256, "boot stage 2 must be 256 bytes")
ASSERT(__malloc_av_ >= pq_data_start && __malloc_av_ < pq_data_end, "this C library's allocator cannot be reset between calls")
ASSERT(__data_end__ - __data_start__ == LOADADDR(.data) + SIZEOF(.data) - __etext, "crt0 copies the data in one piece")
