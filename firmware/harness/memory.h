/* The scheme's RAM: its globals, its heap and its stack. image.ld lays them out. */
#ifndef PQ_MEMORY_H
#define PQ_MEMORY_H

#include <stdint.h>

uint32_t pq_stack_room_bytes(void);
uint32_t pq_heap_room_bytes(void);

/* Puts the scheme's globals and the allocator back as they were at boot. */
void pq_memory_reset(void);

/* Paints the stack, and the heap above whatever is allocated. */
void pq_memory_paint(void);

/* How far each reaches into the paint. The heap's figure includes the allocator's overhead. */
uint32_t pq_stack_used_bytes(void);
uint32_t pq_heap_used_bytes(void);

#endif
