/* No security: both keys are one secret, and a signature is a hash under it. The test writes api.h,
 * whose macros put some trouble at the start of an operation. */
#include <string.h>

#include "api.h"
#include "fips202.h"
#include "randombytes.h"

#ifndef IN_KEYGEN
#define IN_KEYGEN
#endif
#ifndef IN_SIGN
#define IN_SIGN
#endif
#ifndef IN_VERIFY
#define IN_VERIFY
#endif
#ifndef DOMAIN
#define DOMAIN 0
#endif
#ifndef MESSAGE_AT
#define MESSAGE_AT CRYPTO_BYTES
#endif

#define HOLD(storage, bytes)                                                                       \
    storage volatile uint8_t held[bytes];                                                          \
    held[0] = held[bytes - 1] = 1

static uint32_t words[4];
uint8_t *volatile odd_place = (uint8_t *)words + 1;

__attribute__((noinline)) void read_oddly(void) {
    words[2] = *(volatile uint32_t *)odd_place;
    words[3] = *(volatile uint16_t *)odd_place;
}

__attribute__((noinline)) void write_oddly(void) {
    *(volatile uint32_t *)odd_place = 1;
}

static void tag(uint8_t *output, const uint8_t *m, size_t mlen, const uint8_t *key) {
    static const uint8_t domain = DOMAIN;
    shake256incctx state;
    shake256_inc_init(&state);
    shake256_inc_absorb(&state, &domain, 1);
    shake256_inc_absorb(&state, key, CRYPTO_SECRETKEYBYTES);
    shake256_inc_absorb(&state, m, mlen);
    shake256_inc_finalize(&state);
    shake256_inc_squeeze(output, CRYPTO_BYTES, &state);
}

/* In two draws, to which NIST's generator gives other bytes than to one. */
int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    IN_KEYGEN;
    randombytes(sk, 5);
    randombytes(sk + 5, CRYPTO_SECRETKEYBYTES - 5);
    memcpy(pk, sk, CRYPTO_SECRETKEYBYTES);
    return 0;
}

int crypto_sign(uint8_t *sm, size_t *smlen, const uint8_t *m, size_t mlen, const uint8_t *sk) {
    IN_SIGN;
    tag(sm, m, mlen, sk);
    memmove(sm + MESSAGE_AT + mlen, sm + MESSAGE_AT, CRYPTO_BYTES - MESSAGE_AT);
    memcpy(sm + MESSAGE_AT, m, mlen);
    *smlen = mlen + CRYPTO_BYTES;
    return 0;
}

int crypto_sign_open(uint8_t *m, size_t *mlen, const uint8_t *sm, size_t smlen, const uint8_t *pk) {
    IN_VERIFY;
    uint8_t right[CRYPTO_BYTES];
    *mlen = smlen - CRYPTO_BYTES;
    memcpy(m, sm + MESSAGE_AT, *mlen);
    tag(right, m, *mlen, pk);
    return memcmp(right, sm, MESSAGE_AT) |
           memcmp(right + MESSAGE_AT, sm + MESSAGE_AT + *mlen, CRYPTO_BYTES - MESSAGE_AT);
}
