/* A boot loader verifies once, so loading the key and its Montgomery constant is timed too. */
#include "mbedtls/rsa.h"
#include "mbedtls/sha256.h"
#include "pqpico.h"
#include "try.h"

static const uint8_t exponent[] = {0x01, 0x00, 0x01};

PQ_RUN(verify) {
    const pq_input *pk = &call->in[0], *msg = &call->in[1], *sig = &call->in[3];
    uint8_t digest[32];
    mbedtls_rsa_context key;

    PQ_TRY(mbedtls_sha256(msg->data, msg->bytes, digest, 0));
    mbedtls_rsa_init(&key);
    PQ_TRY(mbedtls_rsa_import_raw(&key, pk->data, pk->bytes, NULL, 0, NULL, 0, NULL, 0, exponent,
                                  sizeof exponent));
    PQ_TRY(mbedtls_rsa_complete(&key));
    if (mbedtls_rsa_get_len(&key) != sig->bytes) {
        return MBEDTLS_ERR_RSA_BAD_INPUT_DATA;
    }
    return mbedtls_rsa_rsassa_pkcs1_v15_verify(&key, MBEDTLS_MD_SHA256, sizeof digest, digest,
                                               sig->data);
}

const pq_operation pq_operations[] = {{.name = "verify", .run = pq_run_verify}, {0}};
