/* The hash functions of FIPS 205, section 11. hash_sha2.c or hash_shake.c provides them. */
#ifndef SLH_HASH_H
#define SLH_HASH_H

#include <stddef.h>

#include "address.h"
#include "params.h"

#ifdef SLH_SHAKE
#include "m0plus/sha3.h"
typedef m0plus_sponge slh_stream;
#else
#include "sha2.h"
typedef sha2 slh_stream;
#endif

typedef struct {
    const uint8_t *sk_seed; /* NULL when verifying */
    const uint8_t *pk_seed;
#ifndef SLH_SHAKE
    /* PK.seed is padded to a whole block so that it need be hashed only once (section 11.2). */
    uint32_t seeded_for_f[8];
    uint32_t seeded_for_t[SHA2_MOST_STATE_WORDS];
#endif
} slh_keys;

/* M' of algorithms 22 and 24, in its pieces, so that nothing is copied. */
typedef struct {
    uint8_t prefix[2];
    const uint8_t *ctx;
    const uint8_t *msg;
    size_t msg_bytes;
} slh_message;

void slh_hash_prepare(slh_keys *keys, const uint8_t *sk_seed, const uint8_t *pk_seed);

/* F, and with SK.seed as its input PRF. `out` may be `in`. */
void slh_hash_f(const slh_keys *keys, const slh_address *address, const uint8_t in[SLH_N],
                uint8_t out[SLH_N]);

/* T_l, one node at a time, so that no WOTS+ or FORS public key is ever held whole. H is T_2. */
void slh_hash_t_start(slh_stream *stream, const slh_keys *keys, const slh_address *address);
void slh_hash_t_add(slh_stream *stream, const uint8_t node[SLH_N]);
void slh_hash_t_finish(slh_stream *stream, uint8_t out[SLH_N]);

/* PRF_msg and H_msg. */
void slh_hash_randomizer(const uint8_t sk_prf[SLH_N], const uint8_t opt_rand[SLH_N],
                         const slh_message *message, uint8_t out[SLH_N]);
void slh_hash_message(const uint8_t randomizer[SLH_N], const uint8_t pk[2 * SLH_N],
                      const slh_message *message, uint8_t out[SLH_M]);

#endif
