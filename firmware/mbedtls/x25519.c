#include "x25519.h"

#include "pqpico.h"

/* Everest's own header brings in its whole runtime, and leaves out the const. */
void Hacl_Curve25519_crypto_scalarmult(uint8_t *product, uint8_t *scalar, uint8_t *point);

static void multiply(uint8_t *product, const uint8_t *scalar, const uint8_t *point) {
    Hacl_Curve25519_crypto_scalarmult(product, (uint8_t *)scalar, (uint8_t *)point);
}

void pq_x25519_keygen(uint8_t *pk, uint8_t *sk) {
    static const uint8_t base_point[PQ_X25519_BYTES] = {9};
    pq_randombytes(sk, PQ_X25519_BYTES);
    multiply(pk, sk, base_point);
}

int pq_x25519_derive(uint8_t *ss, const uint8_t *sk, const uint8_t *pk) {
    uint8_t bits = 0;
    multiply(ss, sk, pk);
    for (int i = 0; i < PQ_X25519_BYTES; i++) {
        bits |= ss[i];
    }
    return bits == 0;
}
