/* FORS (FIPS 205, section 8). The leaves of its k trees are numbered in one sequence. */
#include "trees.h"

/* The leaf that `md` chooses in tree `i`: its i-th group of a bits, highest first (algorithm 4). */
static uint32_t fors_chosen_leaf(const uint8_t md[SLH_MD_BYTES], unsigned i) {
    uint32_t index = i;
    for (unsigned bit = i * SLH_A; bit < (i + 1) * SLH_A; bit++) {
        index = index << 1 | (md[bit / 8] >> (7 - bit % 8) & 1);
    }
    return index;
}

/* Algorithm 14. */
static void fors_secret(const slh_keys *keys, const slh_address *forest, uint32_t index,
                        uint8_t out[SLH_N]) {
    slh_address address = slh_address_as(forest, FORS_PRF, forest->key_pair);
    address.index = index;
    slh_hash_f(keys, &address, keys->sk_seed, out);
}

static void fors_leaf_from_secret(const slh_keys *keys, const slh_address *forest, uint32_t index,
                                  const uint8_t secret[SLH_N], uint8_t out[SLH_N]) {
    slh_address address = *forest;
    address.index = index;
    slh_hash_f(keys, &address, secret, out);
}

/* Lines 2 to 5 of algorithm 15. */
static void fors_leaf(const slh_keys *keys, const slh_address *forest, uint32_t index,
                      uint8_t out[SLH_N]) {
    fors_secret(keys, forest, index, out);
    fors_leaf_from_secret(keys, forest, index, out, out);
}

void fors_sign(const slh_keys *keys, const slh_address *forest, const uint8_t md[SLH_MD_BYTES],
               uint8_t sig[FORS_SIG_BYTES]) {
    for (unsigned i = 0; i < SLH_K; i++, sig += (1 + SLH_A) * SLH_N) {
        uint32_t index = fors_chosen_leaf(md, i);
        fors_secret(keys, forest, index, sig);
        merkle_path(keys, forest, fors_leaf, index, SLH_A, sig + SLH_N);
    }
}

void fors_key_from_signature(const slh_keys *keys, const slh_address *forest,
                             const uint8_t md[SLH_MD_BYTES], const uint8_t sig[FORS_SIG_BYTES],
                             uint8_t pk[SLH_N]) {
    slh_address address = slh_address_as(forest, FORS_ROOTS, forest->key_pair);
    slh_stream roots;
    slh_hash_t_start(&roots, keys, &address);
    for (unsigned i = 0; i < SLH_K; i++, sig += (1 + SLH_A) * SLH_N) {
        uint32_t index = fors_chosen_leaf(md, i);
        fors_leaf_from_secret(keys, forest, index, sig, pk);
        merkle_climb(keys, forest, index, SLH_A, sig + SLH_N, pk);
        slh_hash_t_add(&roots, pk);
    }
    slh_hash_t_finish(&roots, pk);
}
