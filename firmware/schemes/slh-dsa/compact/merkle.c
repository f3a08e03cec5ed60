/* The Merkle trees of XMSS and FORS (FIPS 205, sections 6 and 8). */
#include <string.h>

#include "trees.h"

#define MOST_HEIGHT (SLH_A > SLH_HP ? SLH_A : SLH_HP)

/* H. Not inlined, so that its stream is not on the stack while a leaf is computed. */
__attribute__((noinline)) static void merkle_parent(const slh_keys *keys, const slh_address *tree,
                                                    uint32_t index, unsigned height,
                                                    const uint8_t *left, const uint8_t *right,
                                                    uint8_t *out) {
    slh_address address = *tree;
    address.height = height;
    address.index = index;
    slh_stream stream;
    slh_hash_t_start(&stream, keys, &address);
    slh_hash_t_add(&stream, left);
    slh_hash_t_add(&stream, right);
    slh_hash_t_finish(&stream, out);
}

/* The standard recurses. Here the leaves come in order, and a left child waits for its sibling. */
void merkle_node(const slh_keys *keys, const slh_address *tree, merkle_leaf *leaf, uint32_t index,
                 unsigned height, uint8_t out[SLH_N]) {
    uint8_t waiting[MOST_HEIGHT][SLH_N];
    for (uint32_t i = index << height;; i++) {
        leaf(keys, tree, i, out);
        unsigned z = 0;
        for (; z < height && (i >> z & 1); z++) {
            merkle_parent(keys, tree, i >> (z + 1), z + 1, waiting[z], out, out);
        }
        if (z == height) {
            return;
        }
        memcpy(waiting[z], out, SLH_N);
    }
}

void merkle_path(const slh_keys *keys, const slh_address *tree, merkle_leaf *leaf, uint32_t index,
                 unsigned height, uint8_t *path) {
    for (unsigned z = 0; z < height; z++) {
        merkle_node(keys, tree, leaf, (index >> z) ^ 1, z, path + z * SLH_N);
    }
}

void merkle_climb(const slh_keys *keys, const slh_address *tree, uint32_t index, unsigned height,
                  const uint8_t *path, uint8_t node[SLH_N]) {
    for (unsigned z = 0; z < height; z++, path += SLH_N) {
        int is_right = index >> z & 1;
        merkle_parent(keys, tree, index >> (z + 1), z + 1, is_right ? path : node,
                      is_right ? node : path, node);
    }
}
