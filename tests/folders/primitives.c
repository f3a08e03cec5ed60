/* A "signature" that is the output of each function of pqm4's AES and SHA-2 in turn, at odd
 * addresses. The key stands in for a message of under 256 bytes, so that the data is secret too. */
#include <string.h>

#include "aes-publicinputs.h"
#include "aes.h"
#include "api.h"
#include "randombytes.h"
#include "sha2.h"

#define AES(name, suffix)                                                                          \
    {                                                                                              \
        name##ctx##suffix context;                                                                 \
        name##_ecb_keyexp##suffix(&context, sk + 1);                                               \
        name##_ecb##suffix(next, m + 1, 15, &context);                                             \
        name##_ctx_release##suffix(&context);                                                      \
        name##_ctr_keyexp##suffix(&context, sk + 1);                                               \
        name##_ctr##suffix(next + 240, mlen, m + 1, &context);                                     \
        name##_ctx_release##suffix(&context);                                                      \
        next += 240 + mlen;                                                                        \
    }

#define SHA2(bits, block_bytes)                                                                    \
    {                                                                                              \
        sha##bits##ctx first, copy;                                                                \
        sha##bits(next, m + 1, mlen - 1);                                                          \
        sha##bits##_inc_init(&first);                                                              \
        sha##bits##_inc_blocks(&first, m, 2);                                                      \
        sha##bits##_inc_ctx_clone(&copy, &first);                                                  \
        sha##bits##_inc_ctx_release(&first);                                                       \
        sha##bits##_inc_finalize(next + bits / 8, &copy, m + 2 * block_bytes,                      \
                                 mlen - 2 * block_bytes);                                          \
        next += bits / 4;                                                                          \
    }

int crypto_sign_signature(uint8_t *sig, size_t *siglen, const uint8_t *m, size_t mlen,
                          const uint8_t *sk) {
    uint8_t *next = sig, padded[256] = {0};
    if (mlen < sizeof padded) {
        m = memcpy(padded, sk, CRYPTO_SECRETKEYBYTES);
        mlen = sizeof padded;
    }
    *next++ = 0;
    AES(aes128, ) AES(aes192, ) AES(aes256, );
    AES(aes128, _publicinputs) AES(aes192, _publicinputs) AES(aes256, _publicinputs);
    SHA2(224, 64) SHA2(256, 64) SHA2(384, 128) SHA2(512, 128);
    *siglen = (size_t)(next - sig);
    return 0;
}

int crypto_sign_keypair(uint8_t *pk, uint8_t *sk) {
    *pk = 0;
    return randombytes(sk, CRYPTO_SECRETKEYBYTES);
}

int crypto_sign_verify(const uint8_t *sig, size_t siglen, const uint8_t *m, size_t mlen,
                       const uint8_t *pk) {
    return 0;
}
