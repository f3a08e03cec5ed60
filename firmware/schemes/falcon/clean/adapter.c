/* For a PQClean signature scheme that takes no context. */
#include "api.h"
#include "pqpico.h"

#define API(name) PQ_PASTE(PQ_NAMESPACE, name)

PQ_RUN(keygen) {
    return API(crypto_sign_keypair)(call->out[0].data, call->out[1].data);
}

PQ_RUN(sign) {
    const pq_input *sk = &call->in[0], *msg = &call->in[1];
    return API(crypto_sign_signature)(call->out[0].data, &call->out[0].bytes, msg->data, msg->bytes,
                                      sk->data);
}

PQ_RUN(verify) {
    const pq_input *pk = &call->in[0], *msg = &call->in[1], *sig = &call->in[3];
    return API(crypto_sign_verify)(sig->data, sig->bytes, msg->data, msg->bytes, pk->data);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "sign", .run = pq_run_sign},
    {.name = "verify", .run = pq_run_verify},
    {0},
};
