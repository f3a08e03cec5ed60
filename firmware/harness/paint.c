/* These loops cover most of SRAM in every call, so they take eight words at a time. */
#include "paint.h"

#include <stdbool.h>

#define STRIDE 8

static inline bool is_stride_painted(const uint32_t *words, uint32_t paint) {
    return words[0] == paint && words[1] == paint && words[2] == paint && words[3] == paint &&
           words[4] == paint && words[5] == paint && words[6] == paint && words[7] == paint;
}

void pq_paint(uint32_t *start, const uint32_t *end, uint32_t paint) {
    for (; start + STRIDE <= end; start += STRIDE) {
        start[0] = start[1] = start[2] = start[3] = paint;
        start[4] = start[5] = start[6] = start[7] = paint;
    }
    while (start < end) {
        *start++ = paint;
    }
}

const uint32_t *pq_paint_first_change(const uint32_t *start, const uint32_t *end, uint32_t paint) {
    while (start + STRIDE <= end && is_stride_painted(start, paint)) {
        start += STRIDE;
    }
    while (start < end && *start == paint) {
        start++;
    }
    return start;
}

const uint32_t *pq_paint_last_change(const uint32_t *start, const uint32_t *end, uint32_t paint) {
    while (start + STRIDE <= end && is_stride_painted(end - STRIDE, paint)) {
        end -= STRIDE;
    }
    while (start < end && end[-1] == paint) {
        end--;
    }
    return end;
}
