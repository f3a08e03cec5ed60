/* SHA-256 and SHA-512 (FIPS 180-4), with their rounds in loops. Unrolled, they outgrow the
 * RP2040's 16 KiB flash cache, and then most of their time goes in waiting for code. */
#ifndef SLH_SHA2_H
#define SLH_SHA2_H

#include <stddef.h>
#include <stdint.h>

#define SHA2_MOST_STATE_WORDS 16

/* States and blocks are 32-bit words, the high half of a SHA-512 word first.
 * A state is half as long as a block. */
typedef struct {
    void (*compress)(uint32_t *state, const uint32_t *block);
    const uint32_t *initial;
    uint32_t block_bytes;
} sha2_kind;

extern const sha2_kind sha256, sha512;

void sha256_compress(uint32_t *state, const uint32_t *block);

typedef struct {
    const sha2_kind *kind;
    size_t bytes; /* Added so far. */
    uint32_t state[SHA2_MOST_STATE_WORDS];
    uint32_t block[2 * SHA2_MOST_STATE_WORDS]; /* Bytes enter each word from the right. */
} sha2;

void sha2_start(sha2 *hash, const sha2_kind *kind);
void sha2_add(sha2 *hash, const uint8_t *input, size_t bytes);

/* Gives the first `bytes` of the digest. */
void sha2_finish(sha2 *hash, uint8_t *output, size_t bytes);

#endif
