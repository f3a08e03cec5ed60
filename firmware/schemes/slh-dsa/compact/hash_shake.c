/* FIPS 205, 11.1: every function is SHAKE256 of its arguments. */
#include "bytes.h"
#include "hash.h"

static void start(m0plus_sponge *sponge, const uint8_t first[SLH_N]) {
    m0plus_sponge_start(sponge, M0PLUS_SHAKE256_RATE);
    m0plus_sponge_absorb(sponge, first, SLH_N);
}

static void finish(m0plus_sponge *sponge, uint8_t *out, size_t bytes) {
    m0plus_sponge_finish(sponge, M0PLUS_SHAKE_SUFFIX);
    m0plus_sponge_squeeze(sponge, out, bytes);
}

void slh_hash_prepare(slh_keys *keys, const uint8_t *sk_seed, const uint8_t *pk_seed) {
    keys->sk_seed = sk_seed;
    keys->pk_seed = pk_seed;
}

void slh_hash_f(const slh_keys *keys, const slh_address *address, const uint8_t in[SLH_N],
                uint8_t out[SLH_N]) {
    slh_stream stream;
    slh_hash_t_start(&stream, keys, address);
    slh_hash_t_add(&stream, in);
    slh_hash_t_finish(&stream, out);
}

void slh_hash_t_start(slh_stream *stream, const slh_keys *keys, const slh_address *address) {
    _Alignas(4) uint8_t bytes[32];
    store_be32(bytes, address->layer);
    store_be32(bytes + 4, 0);
    store_be32(bytes + 8, (uint32_t)(address->tree >> 32));
    store_be32(bytes + 12, (uint32_t)address->tree);
    store_be32(bytes + 16, address->type);
    store_be32(bytes + 20, address->key_pair);
    store_be32(bytes + 24, address->chain);
    store_be32(bytes + 28, address->step);
    start(stream, keys->pk_seed);
    m0plus_sponge_absorb(stream, bytes, sizeof bytes);
}

void slh_hash_t_add(slh_stream *stream, const uint8_t node[SLH_N]) {
    m0plus_sponge_absorb(stream, node, SLH_N);
}

void slh_hash_t_finish(slh_stream *stream, uint8_t out[SLH_N]) {
    finish(stream, out, SLH_N);
}

static void absorb_message(m0plus_sponge *sponge, const slh_message *message) {
    m0plus_sponge_absorb(sponge, message->prefix, sizeof message->prefix);
    m0plus_sponge_absorb(sponge, message->ctx, message->prefix[1]);
    m0plus_sponge_absorb(sponge, message->msg, message->msg_bytes);
}

void slh_hash_randomizer(const uint8_t sk_prf[SLH_N], const uint8_t opt_rand[SLH_N],
                         const slh_message *message, uint8_t out[SLH_N]) {
    m0plus_sponge sponge;
    start(&sponge, sk_prf);
    m0plus_sponge_absorb(&sponge, opt_rand, SLH_N);
    absorb_message(&sponge, message);
    finish(&sponge, out, SLH_N);
}

void slh_hash_message(const uint8_t randomizer[SLH_N], const uint8_t pk[2 * SLH_N],
                      const slh_message *message, uint8_t out[SLH_M]) {
    m0plus_sponge sponge;
    start(&sponge, randomizer);
    m0plus_sponge_absorb(&sponge, pk, 2 * SLH_N);
    absorb_message(&sponge, message);
    finish(&sponge, out, SLH_M);
}
