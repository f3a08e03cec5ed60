#include "pqpico.h"
#include "x25519.h"

PQ_RUN(keygen) {
    pq_x25519_keygen(call->out[0].data, call->out[1].data);
    return 0;
}

PQ_RUN(derive) {
    return pq_x25519_derive(call->out[0].data, call->in[0].data, call->in[1].data);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "derive", .run = pq_run_derive},
    {0},
};
