#include "p256m.h"

#include "psa/crypto.h"

/* p256-m draws through PSA. It gets the generator that Mbed TLS's own P-256 is timed with. */
psa_status_t psa_generate_random(uint8_t *output, size_t bytes) {
    return mbedtls_ctr_drbg_random(&pq_drbg, output, bytes);
}

int pq_p256m_keygen(uint8_t pk[65], uint8_t sk[32]) {
    pk[0] = PQ_UNCOMPRESSED;
    return p256_gen_keypair(sk, pk + 1);
}

PQ_RUN(keygen) {
    return pq_p256m_keygen(call->out[0].data, call->out[1].data);
}
