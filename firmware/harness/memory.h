/* The scheme's RAM: its globals, its heap and its stack. image.ld lays them out. */
#ifndef PQ_MEMORY_H
#define PQ_MEMORY_H

#include <stdint.h>

uint32_t pq_stack_room_bytes(void);
uint32_t pq_heap_room_bytes(void);

/* Gives the globals of the scheme and the C library their first values. Paints the stack, the heap
 * and the globals that have no first value. Fills the memory that no one owns with `fence`. */
void pq_memory_reset(uint32_t paint, uint32_t fence);

/* Paints the stack again, and the heap above whatever is allocated. */
void pq_memory_repaint(uint32_t paint);

/* Faults if the memory that no one owns has been written. */
void pq_memory_check(uint32_t fence);

/* How deep each has overwritten the paint. The heap's includes the allocator's overhead. */
uint32_t pq_stack_used_bytes(uint32_t paint);
uint32_t pq_heap_used_bytes(uint32_t paint);

#endif
