/* psa_crypto_init is not called: Mbed TLS 3.6 hashes without it, and it would link a key store
 * and a generator that a boot loader has no use for. */
#include "mbedtls/lms.h"
#include "pqpico.h"
#include "try.h"

PQ_RUN(verify) {
    const pq_input *pk = &call->in[0], *msg = &call->in[1], *sig = &call->in[3];
    mbedtls_lms_public_t key;
    mbedtls_lms_public_init(&key);
    PQ_TRY(mbedtls_lms_import_public_key(&key, pk->data, pk->bytes));
    return mbedtls_lms_verify(&key, msg->data, msg->bytes, sig->data, sig->bytes);
}

const pq_operation pq_operations[] = {{.name = "verify", .run = pq_run_verify}, {0}};
