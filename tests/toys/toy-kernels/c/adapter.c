#include <string.h>

#include "pqpico.h"

static volatile uint8_t globals[GLOBAL_BYTES];

PQ_RUN(sum) {
    uint32_t total = globals[0];
    for (size_t i = 0; i < call->in[0].bytes; i++) {
        total += call->in[0].data[i];
    }
    memcpy(call->out[0].data, &total, sizeof total);
    return 0;
}

static int check_sum(pq_call *call) {
    uint32_t left;
    memcpy(&left, call->out[0].data, sizeof left);
    for (size_t i = call->in[0].bytes; i > 0; i--) {
        left -= call->in[0].data[i - 1];
    }
    return left != 0;
}

PQ_RUN(deep) {
    (void)call;
    volatile uint8_t frame[400000];
    frame[0] = 0;
    return frame[0];
}

const pq_operation pq_operations[] = {
    {.name = "sum", .run = pq_run_sum, .finish = check_sum},
    {.name = "deep", .run = pq_run_deep},
    {0},
};
