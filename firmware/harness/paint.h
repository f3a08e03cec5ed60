/* Fills memory with one word, and finds where it has changed since. Ranges are word-aligned. */
#ifndef PQ_PAINT_H
#define PQ_PAINT_H

#include <stdint.h>

#define PQ_FOUR_OF(byte) ((byte) * 0x01010101u)

void pq_paint(uint32_t *start, const uint32_t *end, uint32_t paint);

/* The first word that is not the paint, or `end`. */
const uint32_t *pq_paint_first_change(const uint32_t *start, const uint32_t *end, uint32_t paint);

/* Just past the last word that is not the paint, or `start`. */
const uint32_t *pq_paint_last_change(const uint32_t *start, const uint32_t *end, uint32_t paint);

#endif
