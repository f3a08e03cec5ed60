/* FIPS 205, 11.2: SHA-256 throughout for n = 16, and above that SHA-512 for all but F and PRF. */
#include <string.h>

#include "bytes.h"
#include "hash.h"

#define WIDE (SLH_N == 16 ? &sha256 : &sha512)
#define WIDE_BLOCK_BYTES (SLH_N == 16 ? 64 : 128)
#define WIDE_DIGEST_BYTES (WIDE_BLOCK_BYTES / 2)

#define ADDRESS_BYTES 22

/* ADRS^c (figure 18): a byte of layer, eight of tree, one of type, and three words.
 * It ends half-way through the sixth word. */
static inline void compress_address(const slh_address *address, uint32_t words[6]) {
    words[0] = address->layer << 24 | (uint32_t)(address->tree >> 40);
    words[1] = (uint32_t)(address->tree >> 8);
    words[2] = (uint32_t)address->tree << 24 | address->type << 16 | address->key_pair >> 16;
    words[3] = address->key_pair << 16 | address->chain >> 16;
    words[4] = address->chain << 16 | address->step >> 16;
    words[5] = address->step << 16;
}

static void hash_seed_block(const sha2_kind *kind, const uint8_t *pk_seed, uint32_t *state) {
    uint32_t block[WIDE_BLOCK_BYTES / 4] = {0};
    for (int i = 0; i < SLH_N / 4; i++) {
        block[i] = load_be32(pk_seed + 4 * i);
    }
    memcpy(state, kind->initial, kind->block_bytes / 2);
    kind->compress(state, block);
}

void slh_hash_prepare(slh_keys *keys, const uint8_t *sk_seed, const uint8_t *pk_seed) {
    keys->sk_seed = sk_seed;
    keys->pk_seed = pk_seed;
    hash_seed_block(&sha256, pk_seed, keys->seeded_for_f);
    hash_seed_block(WIDE, pk_seed, keys->seeded_for_t);
}

/* Nearly every hash is this one. Its address, input and padding are one block, built in place. */
void slh_hash_f(const slh_keys *keys, const slh_address *address, const uint8_t in[SLH_N],
                uint8_t out[SLH_N]) {
    uint32_t block[16], state[8];
    compress_address(address, block);
    uint32_t half = block[5];
    for (int i = 0; i < SLH_N / 4; i++) {
        uint32_t word = load_be32(in + 4 * i);
        block[5 + i] = half | word >> 16;
        half = word << 16;
    }
    block[5 + SLH_N / 4] = half | 0x8000;
    for (int i = 6 + SLH_N / 4; i < 15; i++) {
        block[i] = 0;
    }
    block[15] = 8 * (64 + ADDRESS_BYTES + SLH_N);

    memcpy(state, keys->seeded_for_f, sizeof state);
    sha256_compress(state, block);
    for (int i = 0; i < SLH_N / 4; i++) {
        store_be32(out + 4 * i, state[i]);
    }
}

void slh_hash_t_start(slh_stream *stream, const slh_keys *keys, const slh_address *address) {
    sha2_start(stream, WIDE);
    memcpy(stream->state, keys->seeded_for_t, WIDE_DIGEST_BYTES);
    compress_address(address, stream->block);
    stream->block[5] >>= 16; /* a stream's unfinished word is kept in the low bits */
    stream->bytes = WIDE_BLOCK_BYTES + ADDRESS_BYTES;
}

void slh_hash_t_add(slh_stream *stream, const uint8_t node[SLH_N]) {
    sha2_add(stream, node, SLH_N);
}

void slh_hash_t_finish(slh_stream *stream, uint8_t out[SLH_N]) {
    sha2_finish(stream, out, SLH_N);
}

static void add_message(sha2 *hash, const slh_message *message) {
    sha2_add(hash, message->prefix, sizeof message->prefix);
    sha2_add(hash, message->ctx, message->prefix[1]);
    sha2_add(hash, message->msg, message->msg_bytes);
}

/* FIPS 198-1: the key, padded to a block, with every byte masked. */
static void start_hmac(sha2 *hash, const uint8_t key[SLH_N], uint8_t mask) {
    sha2_start(hash, WIDE);
    for (int i = 0; i < WIDE_BLOCK_BYTES; i++) {
        uint8_t byte = (i < SLH_N ? key[i] : 0) ^ mask;
        sha2_add(hash, &byte, 1);
    }
}

void slh_hash_randomizer(const uint8_t sk_prf[SLH_N], const uint8_t opt_rand[SLH_N],
                         const slh_message *message, uint8_t out[SLH_N]) {
    sha2 hash;
    uint8_t inner[WIDE_DIGEST_BYTES];
    start_hmac(&hash, sk_prf, 0x36);
    sha2_add(&hash, opt_rand, SLH_N);
    add_message(&hash, message);
    sha2_finish(&hash, inner, sizeof inner);

    start_hmac(&hash, sk_prf, 0x5c);
    sha2_add(&hash, inner, sizeof inner);
    sha2_finish(&hash, out, SLH_N);
}

void slh_hash_message(const uint8_t randomizer[SLH_N], const uint8_t pk[2 * SLH_N],
                      const slh_message *message, uint8_t out[SLH_M]) {
    sha2 hash;
    uint8_t inner_and_counter[WIDE_DIGEST_BYTES + 4];
    sha2_start(&hash, WIDE);
    sha2_add(&hash, randomizer, SLH_N);
    sha2_add(&hash, pk, 2 * SLH_N);
    add_message(&hash, message);
    sha2_finish(&hash, inner_and_counter, WIDE_DIGEST_BYTES);

    /* MGF1 (RFC 8017, B.2.1) of R, PK.seed and that digest. */
    for (size_t done = 0; done < SLH_M; done += WIDE_DIGEST_BYTES) {
        size_t left = SLH_M - done;
        store_be32(inner_and_counter + WIDE_DIGEST_BYTES, (uint32_t)(done / WIDE_DIGEST_BYTES));
        sha2_start(&hash, WIDE);
        sha2_add(&hash, randomizer, SLH_N);
        sha2_add(&hash, pk, SLH_N);
        sha2_add(&hash, inner_and_counter, sizeof inner_and_counter);
        sha2_finish(&hash, out + done, left < WIDE_DIGEST_BYTES ? left : WIDE_DIGEST_BYTES);
    }
}
