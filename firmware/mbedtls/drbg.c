#include "drbg.h"

#define SEED_BYTES 32

mbedtls_ctr_drbg_context pq_drbg;

static int draw_coins(void *unused, unsigned char *output, size_t bytes) {
    (void)unused;
    return pq_randombytes(output, bytes);
}

int pq_seed_drbg(pq_call *call) {
    (void)call;
    mbedtls_ctr_drbg_init(&pq_drbg);
    mbedtls_ctr_drbg_set_entropy_len(&pq_drbg, SEED_BYTES);
    mbedtls_ctr_drbg_set_reseed_interval(&pq_drbg, INT32_MAX);
    PQ_TRY(mbedtls_ctr_drbg_set_nonce_len(&pq_drbg, 0));
    return mbedtls_ctr_drbg_seed(&pq_drbg, draw_coins, NULL, NULL, 0);
}
