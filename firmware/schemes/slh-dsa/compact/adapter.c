#include "pqpico.h"
#include "slh_dsa.h"

PQ_RUN(keygen) {
    uint8_t seeds[3 * SLH_N];
    pq_randombytes(seeds, sizeof seeds);
    slh_keygen(call->out[0].data, call->out[1].data, seeds);
    return 0;
}

PQ_RUN(sign) {
    const pq_input *sk = &call->in[0], *msg = &call->in[1], *ctx = &call->in[2];
    uint8_t addrnd[SLH_N];
    pq_randombytes(addrnd, sizeof addrnd);
    return slh_sign(call->out[0].data, msg->data, msg->bytes, ctx->data, ctx->bytes, sk->data,
                    addrnd);
}

PQ_RUN(verify) {
    const pq_input *pk = &call->in[0], *msg = &call->in[1], *ctx = &call->in[2],
                   *sig = &call->in[3];
    return slh_verify(sig->data, sig->bytes, msg->data, msg->bytes, ctx->data, ctx->bytes,
                      pk->data);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "sign", .run = pq_run_sign},
    {.name = "verify", .run = pq_run_verify},
    {0},
};
