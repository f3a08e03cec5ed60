/* The library has no header for these functions, so its source is included. */
#include "ascon_aead.c"
#include "pqpico.h"
#include "try.h"

#define TAG_BYTES 16

static int start(const pq_call *call, ascon_aead_state **state) {
    const pq_input *key = &call->in[0], *nonce = &call->in[1], *ad = &call->in[2];
    PQ_TRY(ascon_aead_init(key->data, key->bytes, nonce->data, nonce->bytes, state));
    return ascon_aead_update_ad(*state, ad->data, ad->bytes);
}

PQ_RUN(encrypt) {
    const pq_input *msg = &call->in[3];
    pq_output *ct = &call->out[0];
    ascon_aead_state *state;
    ct->bytes = msg->bytes + TAG_BYTES;
    PQ_TRY(start(call, &state));
    PQ_TRY(ascon_aead_encrypt(state, msg->data, ct->data, msg->bytes));
    return ascon_aead_digest(state, ct->data + msg->bytes, TAG_BYTES);
}

PQ_RUN(decrypt) {
    const pq_input *ct = &call->in[3];
    pq_output *msg = &call->out[0];
    ascon_aead_state *state;
    uint8_t tag[TAG_BYTES], difference = 0;
    msg->bytes = ct->bytes - TAG_BYTES;
    PQ_TRY(start(call, &state));
    PQ_TRY(ascon_aead_decrypt(state, ct->data, msg->data, msg->bytes));
    PQ_TRY(ascon_aead_digest(state, tag, TAG_BYTES));
    for (size_t i = 0; i < TAG_BYTES; i++) {
        difference |= tag[i] ^ ct->data[msg->bytes + i];
    }
    return difference != 0;
}

const pq_operation pq_operations[] = {
    {.name = "encrypt", .run = pq_run_encrypt},
    {.name = "decrypt", .run = pq_run_decrypt},
    {0},
};
