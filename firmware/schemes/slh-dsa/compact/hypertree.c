/* XMSS, and the hypertree of d layers of it (FIPS 205, sections 6 and 7). */
#include "trees.h"

/* Algorithm 10. */
static void xmss_sign(const slh_keys *keys, const slh_address *tree, uint32_t leaf,
                      const uint8_t msg[SLH_N], uint8_t sig[XMSS_SIG_BYTES]) {
    wots_sign(keys, tree, leaf, msg, sig);
    merkle_path(keys, tree, wots_public_key, leaf, SLH_HP, sig + WOTS_SIG_BYTES);
}

/* Algorithm 11: turns `node` from the message into the root. */
static void xmss_root_from_signature(const slh_keys *keys, const slh_address *tree, uint32_t leaf,
                                     const uint8_t sig[XMSS_SIG_BYTES], uint8_t node[SLH_N]) {
    wots_key_from_signature(keys, tree, leaf, node, sig, node);
    merkle_climb(keys, tree, leaf, SLH_HP, sig + WOTS_SIG_BYTES, node);
}

/* Moves `tree` up a layer, and returns the leaf there that signs the tree below. */
static uint32_t hypertree_ascend(slh_address *tree) {
    uint32_t leaf = (uint32_t)(tree->tree % (1u << SLH_HP));
    tree->tree >>= SLH_HP;
    tree->layer++;
    return leaf;
}

void hypertree_root(const slh_keys *keys, uint8_t root[SLH_N]) {
    slh_address top = {.layer = SLH_D - 1, .type = TREE};
    merkle_node(keys, &top, wots_public_key, 0, SLH_HP, root);
}

void hypertree_sign(const slh_keys *keys, const slh_address *forest, uint8_t node[SLH_N],
                    uint8_t sig[SLH_D * XMSS_SIG_BYTES]) {
    slh_address tree = slh_address_as(forest, TREE, 0);
    for (uint32_t leaf = forest->key_pair; tree.layer < SLH_D; sig += XMSS_SIG_BYTES) {
        xmss_sign(keys, &tree, leaf, node, sig);
        if (tree.layer < SLH_D - 1) {
            xmss_root_from_signature(keys, &tree, leaf, sig, node);
        }
        leaf = hypertree_ascend(&tree);
    }
}

void hypertree_root_from_signature(const slh_keys *keys, const slh_address *forest,
                                   uint8_t node[SLH_N], const uint8_t sig[SLH_D * XMSS_SIG_BYTES]) {
    slh_address tree = slh_address_as(forest, TREE, 0);
    for (uint32_t leaf = forest->key_pair; tree.layer < SLH_D; sig += XMSS_SIG_BYTES) {
        xmss_root_from_signature(keys, &tree, leaf, sig, node);
        leaf = hypertree_ascend(&tree);
    }
}
