/* No security: both keys are one secret, and a signature is a hash under it. The test writes api.h,
 * and chooses the form with it. Like code for pqm4, this never releases a context. */
#include <string.h>

#include "api.h"
#include "fips202.h"
#include "randombytes.h"

#define TAG_BYTES 24

#ifdef WITH_CONTEXT
#define CONTEXT const uint8_t *ctx, size_t ctxlen,
#define ITS_CONTEXT ctx, ctxlen
#else
#define CONTEXT
#define ITS_CONTEXT NULL, 0
#endif

static void tag(uint8_t *output, const uint8_t *m, size_t mlen, const uint8_t *ctx, size_t ctxlen,
                const uint8_t *key) {
    shake256incctx state;
    shake256_inc_init(&state);
    shake256_inc_absorb(&state, key, 16);
    shake256_inc_absorb(&state, ctx, ctxlen);
    shake256_inc_absorb(&state, m, mlen);
    shake256_inc_finalize(&state);
    shake256_inc_squeeze(output, TAG_BYTES, &state);
}

int NAME(crypto_sign_keypair)(uint8_t *pk, uint8_t *sk) {
    randombytes(sk, 16);
    memcpy(pk, sk, 16);
    return 0;
}

#ifdef MESSAGE_FIRST
#define TAG_AT(mlen) (mlen)
#define MESSAGE_AT 0
#else
#define TAG_AT(mlen) 0
#define MESSAGE_AT TAG_BYTES
#endif

#ifdef ATTACHED
int NAME(crypto_sign)(uint8_t *sm, LENGTH *smlen, const uint8_t *m, LENGTH mlen,
                      CONTEXT const uint8_t *sk) {
    tag(sm + TAG_AT(mlen), m, mlen, ITS_CONTEXT, sk);
    memcpy(sm + MESSAGE_AT, m, mlen);
    *smlen = mlen + TAG_BYTES;
    return 0;
}

int NAME(crypto_sign_open)(uint8_t *m, LENGTH *mlen, const uint8_t *sm, LENGTH smlen,
                           CONTEXT const uint8_t *pk) {
    uint8_t right[TAG_BYTES];
    *mlen = smlen - TAG_BYTES;
    memcpy(m, sm + MESSAGE_AT, *mlen);
    tag(right, m, *mlen, ITS_CONTEXT, pk);
    return memcmp(right, sm + TAG_AT(*mlen), TAG_BYTES);
}
#else
int NAME(crypto_sign_signature)(uint8_t *sig, LENGTH *siglen, const uint8_t *m, LENGTH mlen,
                                CONTEXT const uint8_t *sk) {
    tag(sig, m, mlen, ITS_CONTEXT, sk);
    *siglen = TAG_BYTES;
    return 0;
}

int NAME(crypto_sign_verify)(const uint8_t *sig, LENGTH siglen, const uint8_t *m, LENGTH mlen,
                             CONTEXT const uint8_t *pk) {
    uint8_t right[TAG_BYTES];
    tag(right, m, mlen, ITS_CONTEXT, pk);
    return siglen != TAG_BYTES || memcmp(right, sig, TAG_BYTES);
}
#endif
