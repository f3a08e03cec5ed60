#include "fips202.h"
#include "pqpico.h"

PQ_RUN(hash) {
    PQ_SHAKE(call->out[0].data, call->out[0].bytes, call->in[0].data, call->in[0].bytes);
    return 0;
}

const pq_operation pq_operations[] = {{.name = "hash", .run = pq_run_hash}, {0}};
