#include "mlkem_native.h"
#include "pqpico.h"

PQ_RUN(keygen) {
    return mlkem_keypair(call->out[0].data, call->out[1].data);
}

PQ_RUN(encaps) {
    return mlkem_enc(call->out[0].data, call->out[1].data, call->in[0].data);
}

PQ_RUN(decaps) {
    const pq_input *sk = &call->in[0], *ct = &call->in[1];
    return mlkem_dec(call->out[0].data, ct->data, sk->data);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "encaps", .run = pq_run_encaps},
    {.name = "decaps", .run = pq_run_decaps},
    {0},
};
