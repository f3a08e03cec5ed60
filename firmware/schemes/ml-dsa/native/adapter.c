#include "mldsa_native.h"
#include "pqpico.h"

PQ_RUN(keygen) {
    return mldsa_keypair(call->out[0].data, call->out[1].data);
}

PQ_RUN(sign) {
    const pq_input *sk = &call->in[0], *msg = &call->in[1], *ctx = &call->in[2];
    return mldsa_signature(call->out[0].data, msg->data, msg->bytes, ctx->data, ctx->bytes,
                           sk->data);
}

PQ_RUN(verify) {
    const pq_input *pk = &call->in[0], *msg = &call->in[1], *ctx = &call->in[2],
                   *sig = &call->in[3];
    if (sig->bytes != MLDSA_BYTES(MLD_CONFIG_PARAMETER_SET)) {
        return -1; /* the library takes no length */
    }
    return mldsa_verify(sig->data, msg->data, msg->bytes, ctx->data, ctx->bytes, pk->data);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "sign", .run = pq_run_sign},
    {.name = "verify", .run = pq_run_verify},
    {0},
};
