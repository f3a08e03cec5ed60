/* Heap use is measured by paint, like the stack, because counting in malloc would slow the timed
 * call. newlib writes a chunk header just past every block, so the paint shows an allocation's
 * end even if the scheme never touches it. */
#include "memory.h"

#include <malloc.h>
#include <reent.h>
#include <string.h>

#include "fault.h"

#define PAINT 0xDEADBEEFu
#define CHUNK_HEADER_WORDS 2

extern uint32_t pq_stack_bottom[], pq_stack_top[], pq_heap_bottom[], pq_heap_top[];
extern uint32_t pq_data_start[], pq_data_end[], pq_data_source[], pq_bss_start[], pq_bss_end[];

static uint8_t *heap_break = (uint8_t *)pq_heap_bottom;

static uint32_t bytes_between(const void *low, const void *high) {
    return (uintptr_t)high - (uintptr_t)low;
}

static void paint(uint32_t *word, const uint32_t *end) {
    while (word < end) {
        *word++ = PAINT;
    }
}

uint32_t pq_stack_room_bytes(void) {
    return bytes_between(pq_stack_bottom, pq_stack_top);
}

uint32_t pq_heap_room_bytes(void) {
    return bytes_between(pq_heap_bottom, pq_heap_top);
}

void *_sbrk(int increment) {
    uint8_t *old_break = heap_break;
    heap_break += increment;
    if (bytes_between(pq_heap_bottom, heap_break) > pq_heap_room_bytes()) {
        pq_fault(PQ_HEAP_EXHAUSTED, 0);
    }
    return old_break;
}

void pq_memory_reset(void) {
    memcpy(pq_data_start, pq_data_source, bytes_between(pq_data_start, pq_data_end));
    memset(pq_bss_start, 0, bytes_between(pq_bss_start, pq_bss_end));
    heap_break = (uint8_t *)pq_heap_bottom;
}

void pq_memory_paint(void) {
    uint32_t *unused = pq_heap_bottom;
    if (heap_break != (uint8_t *)pq_heap_bottom) {
        /* keepcost is the size of the free chunk that ends at the break. */
        unused = (uint32_t *)(heap_break - _mallinfo_r(_REENT).keepcost) + CHUNK_HEADER_WORDS;
    }
    paint(unused, pq_heap_top);
    paint(pq_stack_bottom, pq_stack_top);
}

uint32_t pq_stack_used_bytes(void) {
    const uint32_t *lowest = pq_stack_bottom;
    while (lowest < pq_stack_top && *lowest == PAINT) {
        lowest++;
    }
    return bytes_between(lowest, pq_stack_top);
}

uint32_t pq_heap_used_bytes(void) {
    const uint32_t *end = pq_heap_top;
    while (end > pq_heap_bottom && end[-1] == PAINT) {
        end--;
    }
    return bytes_between(pq_heap_bottom, end);
}
