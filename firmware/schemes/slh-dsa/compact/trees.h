/* The one-time and few-time signatures of FIPS 205, and the trees over them. */
#ifndef SLH_TREES_H
#define SLH_TREES_H

#include "hash.h"

/* Computes leaf `index` of the tree that `tree` addresses. */
typedef void merkle_leaf(const slh_keys *keys, const slh_address *tree, uint32_t index,
                         uint8_t out[SLH_N]);

/* Node `index` at `height`: algorithms 9 and 15, which differ only in their leaves. */
void merkle_node(const slh_keys *keys, const slh_address *tree, merkle_leaf *leaf, uint32_t index,
                 unsigned height, uint8_t out[SLH_N]);

/* The authentication path of leaf `index`: lines 1 to 4 of algorithm 10, and 5 to 8 of 16. */
void merkle_path(const slh_keys *keys, const slh_address *tree, merkle_leaf *leaf, uint32_t index,
                 unsigned height, uint8_t *path);

/* Turns `node` from leaf `index` into the root: lines 8 to 18 of algorithms 11 and 17. */
void merkle_climb(const slh_keys *keys, const slh_address *tree, uint32_t index, unsigned height,
                  const uint8_t *path, uint8_t node[SLH_N]);

/* Algorithms 6, 7 and 8, for key pair `index` of the XMSS tree. `pk` may be `msg`. */
merkle_leaf wots_public_key;
void wots_sign(const slh_keys *keys, const slh_address *tree, uint32_t index,
               const uint8_t msg[SLH_N], uint8_t sig[WOTS_SIG_BYTES]);
void wots_key_from_signature(const slh_keys *keys, const slh_address *tree, uint32_t index,
                             const uint8_t msg[SLH_N], const uint8_t sig[WOTS_SIG_BYTES],
                             uint8_t pk[SLH_N]);

/* Algorithms 16 and 17. `forest` has the type FORS_TREE, and names the tree and the key pair. */
void fors_sign(const slh_keys *keys, const slh_address *forest, const uint8_t md[SLH_MD_BYTES],
               uint8_t sig[FORS_SIG_BYTES]);
void fors_key_from_signature(const slh_keys *keys, const slh_address *forest,
                             const uint8_t md[SLH_MD_BYTES], const uint8_t sig[FORS_SIG_BYTES],
                             uint8_t pk[SLH_N]);

/* PK.root: lines 1 to 3 of algorithm 18. */
void hypertree_root(const slh_keys *keys, uint8_t root[SLH_N]);

/* Algorithm 12, and 13 without its final comparison. On entry `node` is the public key of `forest`.
 * Signing overwrites it. Verifying leaves in it the root that must equal PK.root. */
void hypertree_sign(const slh_keys *keys, const slh_address *forest, uint8_t node[SLH_N],
                    uint8_t sig[SLH_D * XMSS_SIG_BYTES]);
void hypertree_root_from_signature(const slh_keys *keys, const slh_address *forest,
                                   uint8_t node[SLH_N], const uint8_t sig[SLH_D * XMSS_SIG_BYTES]);

#endif
