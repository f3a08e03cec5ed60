/* X25519 (RFC 7748), by the Project Everest code that comes with Mbed TLS. */
#ifndef PQ_X25519_H
#define PQ_X25519_H

#include <stdint.h>

#define PQ_X25519_BYTES 32

/* The secret key is the next 32 coins. It is clamped when it is used. */
void pq_x25519_keygen(uint8_t *pk, uint8_t *sk);

/* Returns 1 if the secret is all zero, which TLS must refuse (RFC 8446, 7.4.2), and else 0. */
int pq_x25519_derive(uint8_t *ss, const uint8_t *sk, const uint8_t *pk);

#endif
