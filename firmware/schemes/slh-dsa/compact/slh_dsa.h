/* SLH-DSA (FIPS 205), the pure variant, for the one parameter set that params.h chooses.
 * No heap and no writable globals. Messages are read in place, and buffers may have any alignment.
 * Secrets are not wiped from the stack. */
#ifndef SLH_DSA_H
#define SLH_DSA_H

#include <stddef.h>
#include <stdint.h>

#include "params.h"

#define SLH_PK_BYTES (2 * SLH_N)
#define SLH_SK_BYTES (4 * SLH_N)
#define SLH_SIG_BYTES (SLH_N + FORS_SIG_BYTES + SLH_D * XMSS_SIG_BYTES)
#define SLH_MOST_CONTEXT_BYTES 255

/* Algorithm 18. `seeds` are random: SK.seed, SK.prf and PK.seed. */
void slh_keygen(uint8_t pk[SLH_PK_BYTES], uint8_t sk[SLH_SK_BYTES], const uint8_t seeds[3 * SLH_N]);

/* Algorithm 22. `addrnd` is SLH_N random bytes, or NULL to sign deterministically.
 * Returns 0, or -1 if the context is too long. `sig` must not overlap an input. */
int slh_sign(uint8_t sig[SLH_SIG_BYTES], const uint8_t *msg, size_t msg_bytes, const uint8_t *ctx,
             size_t ctx_bytes, const uint8_t sk[SLH_SK_BYTES], const uint8_t *addrnd);

/* Algorithm 24. Returns 0 for a valid signature, and -1 for any other. */
int slh_verify(const uint8_t *sig, size_t sig_bytes, const uint8_t *msg, size_t msg_bytes,
               const uint8_t *ctx, size_t ctx_bytes, const uint8_t pk[SLH_PK_BYTES]);

#endif
