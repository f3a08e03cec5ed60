#include "mbedtls/chachapoly.h"
#include "pqpico.h"
#include "try.h"

#define TAG_BYTES 16

static int start(mbedtls_chachapoly_context *state, const pq_input *key) {
    mbedtls_chachapoly_init(state);
    return mbedtls_chachapoly_setkey(state, key->data);
}

PQ_RUN(encrypt) {
    const pq_input *nonce = &call->in[1], *ad = &call->in[2], *msg = &call->in[3];
    pq_output *ct = &call->out[0];
    mbedtls_chachapoly_context state;
    ct->bytes = msg->bytes + TAG_BYTES;
    PQ_TRY(start(&state, &call->in[0]));
    return mbedtls_chachapoly_encrypt_and_tag(&state, msg->bytes, nonce->data, ad->data, ad->bytes,
                                              msg->data, ct->data, ct->data + msg->bytes);
}

PQ_RUN(decrypt) {
    const pq_input *nonce = &call->in[1], *ad = &call->in[2], *ct = &call->in[3];
    pq_output *msg = &call->out[0];
    mbedtls_chachapoly_context state;
    msg->bytes = ct->bytes - TAG_BYTES;
    PQ_TRY(start(&state, &call->in[0]));
    return mbedtls_chachapoly_auth_decrypt(&state, msg->bytes, nonce->data, ad->data, ad->bytes,
                                           ct->data + msg->bytes, ct->data, msg->data);
}

const pq_operation pq_operations[] = {
    {.name = "encrypt", .run = pq_run_encrypt},
    {.name = "decrypt", .run = pq_run_decrypt},
    {0},
};
