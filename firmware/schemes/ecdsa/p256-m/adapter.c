#include "mbedtls/psa_util.h"
#include "p256m.h"

#define CURVE_BITS 256

PQ_RUN(sign) {
    const pq_input *sk = &call->in[0], *digest = &call->in[1];
    pq_output *sig = &call->out[0];
    uint8_t raw[64];
    PQ_TRY(p256_ecdsa_sign(raw, sk->data, digest->data, digest->bytes));
    return mbedtls_ecdsa_raw_to_der(CURVE_BITS, raw, sizeof raw, sig->data, sig->bytes,
                                    &sig->bytes);
}

PQ_RUN(verify) {
    const pq_input *pk = &call->in[0], *digest = &call->in[1], *sig = &call->in[3];
    uint8_t raw[64];
    size_t raw_bytes;
    if (pk->data[0] != PQ_UNCOMPRESSED) {
        return P256_INVALID_PUBKEY;
    }
    PQ_TRY(
        mbedtls_ecdsa_der_to_raw(CURVE_BITS, sig->data, sig->bytes, raw, sizeof raw, &raw_bytes));
    return p256_ecdsa_verify(raw, pk->data + 1, digest->data, digest->bytes);
}

const pq_operation pq_operations[] = {
    {"keygen", pq_seed_drbg, pq_run_keygen, NULL},
    {"sign", pq_seed_drbg, pq_run_sign, NULL},
    {"verify", NULL, pq_run_verify, NULL},
    {0},
};
