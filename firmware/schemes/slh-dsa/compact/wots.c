/* WOTS+ (FIPS 205, section 5). A chain's length depends only on what the signature reveals. */
#include <string.h>

#include "trees.h"

/* Algorithm 5: takes `node` from position `from` to position `to` of chain `address->chain`. */
static void wots_chain(const slh_keys *keys, slh_address *address, unsigned from, unsigned to,
                       uint8_t node[SLH_N]) {
    address->type = WOTS_HASH;
    for (address->step = from; address->step < to; address->step++) {
        slh_hash_f(keys, address, node, node);
    }
}

/* The chain's secret value, taken to position `to`: lines 5 to 8 of algorithm 6. */
static void wots_chain_from_secret(const slh_keys *keys, slh_address *address, unsigned to,
                                   uint8_t node[SLH_N]) {
    address->type = WOTS_PRF;
    address->step = 0;
    slh_hash_f(keys, address, keys->sk_seed, node);
    wots_chain(keys, address, 0, to, node);
}

/* The message in base 16, and then its checksum: lines 1 to 7 of algorithms 7 and 8. */
static void wots_digits(const uint8_t msg[SLH_N], uint8_t digits[WOTS_LEN]) {
    unsigned checksum = 0;
    for (int i = 0; i < WOTS_LEN1; i++) {
        digits[i] = i % 2 ? msg[i / 2] % WOTS_W : msg[i / 2] / WOTS_W;
        checksum += WOTS_W - 1 - digits[i];
    }
    for (int i = WOTS_LEN - 1; i >= WOTS_LEN1; i--, checksum /= WOTS_W) {
        digits[i] = checksum % WOTS_W;
    }
}

void wots_public_key(const slh_keys *keys, const slh_address *tree, uint32_t index,
                     uint8_t pk[SLH_N]) {
    slh_address address = slh_address_as(tree, WOTS_PK, index);
    slh_stream ends;
    slh_hash_t_start(&ends, keys, &address);
    for (; address.chain < WOTS_LEN; address.chain++) {
        wots_chain_from_secret(keys, &address, WOTS_W - 1, pk);
        slh_hash_t_add(&ends, pk);
    }
    slh_hash_t_finish(&ends, pk);
}

void wots_sign(const slh_keys *keys, const slh_address *tree, uint32_t index,
               const uint8_t msg[SLH_N], uint8_t sig[WOTS_SIG_BYTES]) {
    uint8_t digits[WOTS_LEN];
    wots_digits(msg, digits);
    slh_address address = slh_address_as(tree, WOTS_HASH, index);
    for (; address.chain < WOTS_LEN; address.chain++, sig += SLH_N) {
        wots_chain_from_secret(keys, &address, digits[address.chain], sig);
    }
}

void wots_key_from_signature(const slh_keys *keys, const slh_address *tree, uint32_t index,
                             const uint8_t msg[SLH_N], const uint8_t sig[WOTS_SIG_BYTES],
                             uint8_t pk[SLH_N]) {
    uint8_t digits[WOTS_LEN];
    wots_digits(msg, digits);
    slh_address address = slh_address_as(tree, WOTS_PK, index);
    slh_stream ends;
    slh_hash_t_start(&ends, keys, &address);
    for (; address.chain < WOTS_LEN; address.chain++, sig += SLH_N) {
        memcpy(pk, sig, SLH_N);
        wots_chain(keys, &address, digits[address.chain], WOTS_W - 1, pk);
        slh_hash_t_add(&ends, pk);
    }
    slh_hash_t_finish(&ends, pk);
}
