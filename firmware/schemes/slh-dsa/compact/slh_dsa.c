/* FIPS 205, sections 9 and 10.2. A secret key is SK.seed, SK.prf, and then the public key:
 * PK.seed and PK.root. A signature is R, the FORS signature and the hypertree's. */
#include "slh_dsa.h"

#include <string.h>

#include "trees.h"

#define SK_PRF SLH_N
#define SK_PK (2 * SLH_N)
#define PK_ROOT SLH_N
#define SIG_FORS SLH_N
#define SIG_HYPERTREE (SIG_FORS + FORS_SIG_BYTES)

/* toInt (algorithm 2) of as many bytes as hold `bits`, modulo 2^bits. */
static uint64_t low_bits(const uint8_t *bytes, unsigned bits) {
    uint64_t value = 0;
    for (unsigned i = 0; i < (bits + 7) / 8; i++) {
        value = value << 8 | bytes[i];
    }
    return value & UINT64_MAX >> (64 - bits);
}

/* The FORS key that a digest chooses: lines 7 to 13 of algorithm 19. */
static slh_address chosen_forest(const uint8_t digest[SLH_M]) {
    const uint8_t *tree = digest + SLH_MD_BYTES, *leaf = tree + SLH_TREE_BYTES;
    return (slh_address){
        .tree = low_bits(tree, SLH_TREE_BITS),
        .type = FORS_TREE,
        .key_pair = (uint32_t)low_bits(leaf, SLH_HP),
    };
}

void slh_keygen(uint8_t pk[SLH_PK_BYTES], uint8_t sk[SLH_SK_BYTES],
                const uint8_t seeds[3 * SLH_N]) {
    slh_keys keys;
    memmove(sk, seeds, 3 * SLH_N);
    slh_hash_prepare(&keys, sk, sk + SK_PK);
    hypertree_root(&keys, sk + SK_PK + PK_ROOT);
    memcpy(pk, sk + SK_PK, SLH_PK_BYTES);
}

int slh_sign(uint8_t sig[SLH_SIG_BYTES], const uint8_t *msg, size_t msg_bytes, const uint8_t *ctx,
             size_t ctx_bytes, const uint8_t sk[SLH_SK_BYTES], const uint8_t *addrnd) {
    if (ctx_bytes > SLH_MOST_CONTEXT_BYTES) {
        return -1;
    }
    const slh_message message = {{0, (uint8_t)ctx_bytes}, ctx, msg, msg_bytes};
    const uint8_t *pk = sk + SK_PK;
    uint8_t digest[SLH_M], node[SLH_N];
    slh_keys keys;

    /* Algorithm 19. */
    slh_hash_randomizer(sk + SK_PRF, addrnd ? addrnd : pk, &message, sig);
    slh_hash_message(sig, pk, &message, digest);
    const slh_address forest = chosen_forest(digest);
    slh_hash_prepare(&keys, sk, pk);
    fors_sign(&keys, &forest, digest, sig + SIG_FORS);
    fors_key_from_signature(&keys, &forest, digest, sig + SIG_FORS, node);
    hypertree_sign(&keys, &forest, node, sig + SIG_HYPERTREE);
    return 0;
}

int slh_verify(const uint8_t *sig, size_t sig_bytes, const uint8_t *msg, size_t msg_bytes,
               const uint8_t *ctx, size_t ctx_bytes, const uint8_t pk[SLH_PK_BYTES]) {
    if (ctx_bytes > SLH_MOST_CONTEXT_BYTES || sig_bytes != SLH_SIG_BYTES) {
        return -1;
    }
    const slh_message message = {{0, (uint8_t)ctx_bytes}, ctx, msg, msg_bytes};
    uint8_t digest[SLH_M], node[SLH_N];
    slh_keys keys;

    /* Algorithm 20. */
    slh_hash_message(sig, pk, &message, digest);
    const slh_address forest = chosen_forest(digest);
    slh_hash_prepare(&keys, NULL, pk);
    fors_key_from_signature(&keys, &forest, digest, sig + SIG_FORS, node);
    hypertree_root_from_signature(&keys, &forest, node, sig + SIG_HYPERTREE);
    return memcmp(node, pk + PK_ROOT, SLH_N) == 0 ? 0 : -1;
}
