#include "mbedtls/ecdh.h"
#include "p256.h"

/* A curve identifier, a length and an uncompressed point, as TLS 1.2 sends them. */
#define MESSAGE_BYTES (3 + 1 + 65)

static mbedtls_ecdh_context first, second;

static int prepare_derive(pq_call *call) {
    PQ_TRY(pq_seed_drbg(call));
    PQ_TRY(pq_import_secret_key(&call->in[0]));
    return pq_import_public_key(&call->in[1]);
}

PQ_RUN(derive) {
    mbedtls_mpi secret;
    mbedtls_mpi_init(&secret);
    PQ_TRY(mbedtls_ecdh_compute_shared(&pq_key.grp, &secret, &pq_key.Q, &pq_key.d, PQ_RNG));
    return mbedtls_mpi_write_binary(&secret, call->out[0].data, call->out[0].bytes);
}

static int start(mbedtls_ecdh_context *party) {
    mbedtls_ecdh_init(party);
    return mbedtls_ecdh_setup(party, MBEDTLS_ECP_DP_SECP256R1);
}

static int derive(mbedtls_ecdh_context *party, pq_output *ss) {
    return mbedtls_ecdh_calc_secret(party, &ss->bytes, ss->data, ss->bytes, PQ_RNG);
}

/* Both parties' work together, which is what the paper timed. */
PQ_RUN(key_agreement) {
    uint8_t message[MESSAGE_BYTES];
    const uint8_t *cursor = message;
    size_t bytes;

    PQ_TRY(start(&first));
    PQ_TRY(start(&second));
    PQ_TRY(mbedtls_ecdh_make_params(&first, &bytes, message, sizeof message, PQ_RNG));
    PQ_TRY(mbedtls_ecdh_read_params(&second, &cursor, message + bytes));
    PQ_TRY(mbedtls_ecdh_make_public(&second, &bytes, message, sizeof message, PQ_RNG));
    PQ_TRY(mbedtls_ecdh_read_public(&first, message, bytes));
    PQ_TRY(derive(&first, &call->out[2]));
    return derive(&second, &call->out[3]);
}

/* The host needs one party's secret and the other's public key to check the shared secret. */
static int export_agreement(pq_call *call) {
    const mbedtls_ecdh_context_mbed *party = &first.ctx.mbed_ecdh;
    PQ_TRY(mbedtls_mpi_write_binary(&party->d, call->out[0].data, call->out[0].bytes));
    return pq_write_point(&party->grp, &party->Qp, &call->out[1]);
}

const pq_operation pq_operations[] = {
    {"keygen", pq_seed_drbg, pq_run_keygen, pq_export_key},
    {"derive", prepare_derive, pq_run_derive, NULL},
    {"key_agreement", pq_seed_drbg, pq_run_key_agreement, export_agreement},
    {0},
};
