/* X25519MLKEM768 (draft-ietf-tls-ecdhe-mlkem). Despite the name, ML-KEM's part comes first in both
 * shares and in the secret. */
#include <stdbool.h>

#include "api.h"
#include "pqpico.h"
#include "try.h"
#include "x25519.h"

#define MLKEM(name) PQCLEAN_MLKEM768_CLEAN_##name
#define EK_BYTES MLKEM(CRYPTO_PUBLICKEYBYTES)
#define DK_BYTES MLKEM(CRYPTO_SECRETKEYBYTES)
#define CT_BYTES MLKEM(CRYPTO_CIPHERTEXTBYTES)
#define SS_BYTES MLKEM(CRYPTO_BYTES)
#define RHO_BYTES 32
#define Q 3329

/* FIPS 203, 7.2: every 12-bit coefficient is below q. The draft requires this check of a server,
 * and PQClean does not make it. */
static bool is_reduced(const uint8_t *ek) {
    for (const uint8_t *pair = ek; pair < ek + EK_BYTES - RHO_BYTES; pair += 3) {
        if ((pair[0] | (pair[1] & 0x0F) << 8) >= Q || (pair[1] >> 4 | pair[2] << 4) >= Q) {
            return false;
        }
    }
    return true;
}

PQ_RUN(keygen) {
    uint8_t *pk = call->out[0].data, *sk = call->out[1].data;
    PQ_TRY(MLKEM(crypto_kem_keypair)(pk, sk));
    pq_x25519_keygen(pk + EK_BYTES, sk + DK_BYTES);
    return 0;
}

PQ_RUN(encaps) {
    const uint8_t *pk = call->in[0].data;
    uint8_t *ct = call->out[0].data, *ss = call->out[1].data;
    uint8_t ephemeral[PQ_X25519_BYTES];
    if (!is_reduced(pk)) {
        return 1;
    }
    PQ_TRY(MLKEM(crypto_kem_enc)(ct, ss, pk));
    pq_x25519_keygen(ct + CT_BYTES, ephemeral);
    return pq_x25519_derive(ss + SS_BYTES, ephemeral, pk + EK_BYTES);
}

PQ_RUN(decaps) {
    const uint8_t *sk = call->in[0].data, *ct = call->in[1].data;
    uint8_t *ss = call->out[0].data;
    PQ_TRY(MLKEM(crypto_kem_dec)(ss, ct, sk));
    return pq_x25519_derive(ss + SS_BYTES, sk + DK_BYTES, ct + CT_BYTES);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "encaps", .run = pq_run_encaps},
    {.name = "decaps", .run = pq_run_decaps},
    {0},
};
