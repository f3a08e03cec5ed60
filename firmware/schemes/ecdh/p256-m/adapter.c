#include "p256m.h"

PQ_RUN(derive) {
    const pq_input *sk = &call->in[0], *pk = &call->in[1];
    if (pk->data[0] != PQ_UNCOMPRESSED) {
        return P256_INVALID_PUBKEY;
    }
    return p256_ecdh_shared_secret(call->out[0].data, sk->data, pk->data + 1);
}

/* Both parties' work together. The outputs have one's secret key and the other's public key. */
PQ_RUN(key_agreement) {
    uint8_t *first_sk = call->out[0].data, *second_pk = call->out[1].data;
    uint8_t first_pk[65], second_sk[32];
    PQ_TRY(pq_p256m_keygen(first_pk, first_sk));
    PQ_TRY(pq_p256m_keygen(second_pk, second_sk));
    PQ_TRY(p256_ecdh_shared_secret(call->out[2].data, first_sk, second_pk + 1));
    return p256_ecdh_shared_secret(call->out[3].data, second_sk, first_pk + 1);
}

const pq_operation pq_operations[] = {
    {"keygen", pq_seed_drbg, pq_run_keygen, NULL},
    {"derive", NULL, pq_run_derive, NULL},
    {"key_agreement", pq_seed_drbg, pq_run_key_agreement, NULL},
    {0},
};
