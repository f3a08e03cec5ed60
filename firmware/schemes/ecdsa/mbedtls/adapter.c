#include "mbedtls/ecdsa.h"
#include "p256.h"

static int prepare_sign(pq_call *call) {
    PQ_TRY(pq_seed_drbg(call));
    return pq_import_secret_key(&call->in[0]);
}

PQ_RUN(sign) {
    const pq_input *digest = &call->in[1];
    pq_output *sig = &call->out[0];
    return mbedtls_ecdsa_write_signature(&pq_key, MBEDTLS_MD_SHA256, digest->data, digest->bytes,
                                         sig->data, sig->bytes, &sig->bytes, PQ_RNG);
}

static int prepare_verify(pq_call *call) {
    return pq_import_public_key(&call->in[0]);
}

PQ_RUN(verify) {
    const pq_input *digest = &call->in[1], *sig = &call->in[3];
    return mbedtls_ecdsa_read_signature(&pq_key, digest->data, digest->bytes, sig->data,
                                        sig->bytes);
}

const pq_operation pq_operations[] = {
    {"keygen", pq_seed_drbg, pq_run_keygen, pq_export_key},
    {"sign", prepare_sign, pq_run_sign, NULL},
    {"verify", prepare_verify, pq_run_verify, NULL},
    {0},
};
