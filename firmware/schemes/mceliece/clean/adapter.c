/* Key generation does not fit in the chip, so the image has none. */
#include "api.h"
#include "pqpico.h"

#define API(name) PQ_PASTE(PQ_NAMESPACE, name)

PQ_RUN(encaps) {
    return API(crypto_kem_enc)(call->out[0].data, call->out[1].data, call->in[0].data);
}

PQ_RUN(decaps) {
    const pq_input *sk = &call->in[0], *ct = &call->in[1];
    return API(crypto_kem_dec)(call->out[0].data, ct->data, sk->data);
}

const pq_operation pq_operations[] = {
    {.name = "encaps", .run = pq_run_encaps},
    {.name = "decaps", .run = pq_run_decaps},
    {0},
};
