#include "mbedtls/sha256.h"
#include "pqpico.h"

PQ_RUN(hash) {
    return mbedtls_sha256(call->in[0].data, call->in[0].bytes, call->out[0].data, 0);
}

const pq_operation pq_operations[] = {{.name = "hash", .run = pq_run_hash}, {0}};
