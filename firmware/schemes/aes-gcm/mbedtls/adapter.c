#include "mbedtls/aes.h"
#include "mbedtls/gcm.h"
#include "pqpico.h"
#include "try.h"

#define TAG_BYTES 16

/* The first key after a reset fills AES's tables in SRAM. A device pays for that once. */
static int fill_tables(pq_call *call) {
    mbedtls_aes_context aes;
    mbedtls_aes_init(&aes);
    return mbedtls_aes_setkey_enc(&aes, call->in[0].data, 8 * call->in[0].bytes);
}

static int start(mbedtls_gcm_context *gcm, const pq_input *key) {
    mbedtls_gcm_init(gcm);
    return mbedtls_gcm_setkey(gcm, MBEDTLS_CIPHER_ID_AES, key->data, 8 * key->bytes);
}

PQ_RUN(encrypt) {
    const pq_input *nonce = &call->in[1], *ad = &call->in[2], *msg = &call->in[3];
    pq_output *ct = &call->out[0];
    mbedtls_gcm_context gcm;
    ct->bytes = msg->bytes + TAG_BYTES;
    PQ_TRY(start(&gcm, &call->in[0]));
    return mbedtls_gcm_crypt_and_tag(&gcm, MBEDTLS_GCM_ENCRYPT, msg->bytes, nonce->data,
                                     nonce->bytes, ad->data, ad->bytes, msg->data, ct->data,
                                     TAG_BYTES, ct->data + msg->bytes);
}

PQ_RUN(decrypt) {
    const pq_input *nonce = &call->in[1], *ad = &call->in[2], *ct = &call->in[3];
    pq_output *msg = &call->out[0];
    mbedtls_gcm_context gcm;
    msg->bytes = ct->bytes - TAG_BYTES;
    PQ_TRY(start(&gcm, &call->in[0]));
    return mbedtls_gcm_auth_decrypt(&gcm, msg->bytes, nonce->data, nonce->bytes, ad->data,
                                    ad->bytes, ct->data + msg->bytes, TAG_BYTES, ct->data,
                                    msg->data);
}

const pq_operation pq_operations[] = {
    {.name = "encrypt", .prepare = fill_tables, .run = pq_run_encrypt},
    {.name = "decrypt", .prepare = fill_tables, .run = pq_run_decrypt},
    {0},
};
