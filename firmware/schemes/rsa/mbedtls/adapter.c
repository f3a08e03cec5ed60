/* A context caches Montgomery constants and blinding values at its first use. The paper's medians
 * are of a key that is in use, so each `prepare` here runs the operation once. */
#include "drbg.h"
#include "mbedtls/rsa.h"

#define MODULUS_BYTES 256
#define PRIME_BYTES (MODULUS_BYTES / 2)
#define EXPONENT 65537

static const uint8_t exponent[] = {EXPONENT >> 16, EXPONENT >> 8 & 0xFF, EXPONENT & 0xFF};
static mbedtls_rsa_context key;

PQ_RUN(keygen) {
    (void)call;
    mbedtls_rsa_init(&key);
    return mbedtls_rsa_gen_key(&key, PQ_RNG, 8 * MODULUS_BYTES, EXPONENT);
}

static int export_key(pq_call *call) {
    uint8_t *n = call->out[0].data, *p = call->out[1].data, *q = p + PRIME_BYTES;
    return mbedtls_rsa_export_raw(&key, n, MODULUS_BYTES, p, PRIME_BYTES, q, PRIME_BYTES, NULL, 0,
                                  NULL, 0);
}

/* Takes either the modulus or the two primes. */
static int import_key(pq_call *call, const uint8_t *n, const uint8_t *primes) {
    PQ_TRY(pq_seed_drbg(call));
    mbedtls_rsa_init(&key);
    PQ_TRY(mbedtls_rsa_import_raw(&key, n, MODULUS_BYTES, primes, PRIME_BYTES,
                                  primes ? primes + PRIME_BYTES : NULL, PRIME_BYTES, NULL, 0,
                                  exponent, sizeof exponent));
    PQ_TRY(mbedtls_rsa_complete(&key));
    return mbedtls_rsa_get_len(&key) == MODULUS_BYTES ? 0 : MBEDTLS_ERR_RSA_KEY_CHECK_FAILED;
}

static int prepare_encrypt(pq_call *call) {
    uint8_t block[MODULUS_BYTES] = {0};
    PQ_TRY(import_key(call, call->in[0].data, NULL));
    return mbedtls_rsa_public(&key, block, block);
}

PQ_RUN(encrypt) {
    const pq_input *msg = &call->in[1];
    return mbedtls_rsa_pkcs1_encrypt(&key, PQ_RNG, msg->bytes, msg->data, call->out[0].data);
}

static int prepare_decrypt(pq_call *call) {
    uint8_t block[MODULUS_BYTES] = {0, 1};
    PQ_TRY(import_key(call, NULL, call->in[0].data));
    return mbedtls_rsa_private(&key, PQ_RNG, block, block);
}

PQ_RUN(decrypt) {
    pq_output *msg = &call->out[0];
    return mbedtls_rsa_pkcs1_decrypt(&key, PQ_RNG, &msg->bytes, call->in[1].data, msg->data,
                                     msg->bytes);
}

const pq_operation pq_operations[] = {
    {"keygen", pq_seed_drbg, pq_run_keygen, export_key},
    {"encrypt", prepare_encrypt, pq_run_encrypt, NULL},
    {"decrypt", prepare_decrypt, pq_run_decrypt, NULL},
    {0},
};
