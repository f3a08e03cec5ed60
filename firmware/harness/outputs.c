/* The buffer holds room for the result's header, a gap, and then each output with a gap after it.
 * The header is written last, so until then it is part of the fence. */
#include "outputs.h"

#include <string.h>

#include "fault.h"
#include "paint.h"

#define GAP_BYTES 64 /* as in pqpico/protocol/messages.py */
#define FIRST_OUTPUT (pq_result_buffer + sizeof(pq_result) + GAP_BYTES)

extern uint8_t pq_result_buffer[] __attribute__((aligned(4))), pq_result_buffer_end[];

/* The distance from one output to the next. In 64 bits, so that no length can wrap a sum. */
static uint64_t pitch(uint32_t room_bytes) {
    return room_bytes ? ((room_bytes + 3ull) & ~3ull) + GAP_BYTES : 0;
}

bool pq_outputs_fit(const pq_request *request) {
    uint64_t end = (uintptr_t)FIRST_OUTPUT;
    for (int i = 0; i < PQ_MAX_FIELDS; i++) {
        end += pitch(request->output_bytes[i]);
    }
    return end <= (uintptr_t)pq_result_buffer_end;
}

void pq_outputs_lay_out(const pq_request *request, pq_call *call, uint8_t fill, uint8_t fence) {
    pq_paint((uint32_t *)pq_result_buffer, (uint32_t *)pq_result_buffer_end, PQ_FOUR_OF(fence));
    uint8_t *output = FIRST_OUTPUT;
    for (int i = 0; i < PQ_MAX_FIELDS; i++) {
        call->out[i] = (pq_output){output, request->output_bytes[i]};
        memset(output, fill, request->output_bytes[i]);
        output += pitch(request->output_bytes[i]);
    }
}

/* Checks the fence between two outputs, numbered from 1; 0 means an end of the buffer. A stray
 * write is blamed on the nearer output. */
static void check_gap(const uint8_t *start, const uint8_t *end, uint8_t fence, uint32_t before,
                      uint32_t after) {
    const uint8_t *first = start, *last = end;
    while ((uintptr_t)first % 4 && *first == fence) {
        first++;
    }
    if ((uintptr_t)first % 4 == 0) {
        first = (const uint8_t *)pq_paint_first_change((const uint32_t *)first,
                                                       (const uint32_t *)end, PQ_FOUR_OF(fence));
    }
    if (first == end) {
        return;
    }
    while (last[-1] == fence) {
        last--;
    }
    if (after && (!before || end - last < first - start)) {
        pq_fault(PQ_OUTPUT_UNDERRUN, after);
    }
    pq_fault(PQ_OUTPUT_OVERRUN, before);
}

static void check_fence(const pq_request *request, const pq_call *call, uint8_t fence) {
    const uint8_t *gap = pq_result_buffer, *output = FIRST_OUTPUT;
    uint32_t before = 0;
    for (uint32_t i = 0; i < PQ_MAX_FIELDS; i++) {
        uint32_t room = request->output_bytes[i];
        if (call->out[i].bytes > room) {
            pq_fault(PQ_OUTPUT_OVERRUN, i + 1);
        }
        if (room) {
            check_gap(gap, output, fence, before, i + 1);
            gap = output + room;
            output += pitch(room);
            before = i + 1;
        }
    }
    check_gap(gap, pq_result_buffer_end, fence, before, 0);
}

size_t pq_outputs_gather(const pq_request *request, const pq_call *call, uint8_t fence,
                         pq_result *result) {
    check_fence(request, call, fence);

    /* The outputs are found afresh, since the scheme could have changed the call's own pointers. */
    const uint8_t *output = FIRST_OUTPUT;
    uint8_t *end = pq_result_buffer + sizeof *result;
    for (int i = 0; i < PQ_MAX_FIELDS; i++) {
        result->output_bytes[i] = result->status == 0 ? call->out[i].bytes : 0;
        memmove(end, output, result->output_bytes[i]);
        end += result->output_bytes[i];
        output += pitch(request->output_bytes[i]);
    }
    memcpy(pq_result_buffer, result, sizeof *result);
    return (size_t)(end - pq_result_buffer);
}
