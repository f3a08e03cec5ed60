#include "p256.h"

mbedtls_ecp_keypair pq_key;

PQ_RUN(keygen) {
    (void)call;
    mbedtls_ecp_keypair_init(&pq_key);
    return mbedtls_ecp_gen_key(MBEDTLS_ECP_DP_SECP256R1, &pq_key, PQ_RNG);
}

int pq_write_point(const mbedtls_ecp_group *group, const mbedtls_ecp_point *point, pq_output *pk) {
    return mbedtls_ecp_point_write_binary(group, point, MBEDTLS_ECP_PF_UNCOMPRESSED, &pk->bytes,
                                          pk->data, pk->bytes);
}

int pq_export_key(pq_call *call) {
    PQ_TRY(pq_write_point(&pq_key.grp, &pq_key.Q, &call->out[0]));
    return mbedtls_mpi_write_binary(&pq_key.d, call->out[1].data, call->out[1].bytes);
}

static int load_group(void) {
    if (pq_key.grp.id == MBEDTLS_ECP_DP_NONE) {
        mbedtls_ecp_keypair_init(&pq_key);
    }
    return mbedtls_ecp_group_load(&pq_key.grp, MBEDTLS_ECP_DP_SECP256R1);
}

int pq_import_secret_key(const pq_input *sk) {
    PQ_TRY(load_group());
    return mbedtls_mpi_read_binary(&pq_key.d, sk->data, sk->bytes);
}

int pq_import_public_key(const pq_input *pk) {
    PQ_TRY(load_group());
    return mbedtls_ecp_point_read_binary(&pq_key.grp, &pq_key.Q, pk->data, pk->bytes);
}
