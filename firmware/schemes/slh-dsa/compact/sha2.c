/* What SHA-256 and SHA-512 share: the filling of blocks, and the padding (FIPS 180-4, 5.1). */
#include "sha2.h"

#include <string.h>

#include "bytes.h"

void sha2_start(sha2 *hash, const sha2_kind *kind) {
    hash->kind = kind;
    hash->bytes = 0;
    memcpy(hash->state, kind->initial, kind->block_bytes / 2);
}

void sha2_add(sha2 *hash, const uint8_t *input, size_t bytes) {
    size_t block_bytes = hash->kind->block_bytes, at = hash->bytes & (block_bytes - 1);
    hash->bytes += bytes;
    for (const uint8_t *end = input + bytes; input != end;) {
        if (at % 4 == 0 && end - input >= 4) {
            hash->block[at / 4] = load_be32(input);
            input += 4;
            at += 4;
        } else {
            hash->block[at / 4] = (at % 4 ? hash->block[at / 4] << 8 : 0) | *input++;
            at++;
        }
        if (at == block_bytes) {
            hash->kind->compress(hash->state, hash->block);
            at = 0;
        }
    }
}

void sha2_finish(sha2 *hash, uint8_t *output, size_t bytes) {
    static const uint8_t padding[4] = {0x80};
    uint64_t bits = 8 * (uint64_t)hash->bytes;
    sha2_add(hash, padding, 4 - hash->bytes % 4);

    /* The length takes the last eighth of a block. */
    size_t words = hash->kind->block_bytes / 4, used = hash->bytes / 4 & (words - 1);
    if (used > words - words / 8) {
        memset(hash->block + used, 0, 4 * (words - used));
        hash->kind->compress(hash->state, hash->block);
        used = 0;
    }
    memset(hash->block + used, 0, 4 * (words - used));
    hash->block[words - 2] = (uint32_t)(bits >> 32);
    hash->block[words - 1] = (uint32_t)bits;
    hash->kind->compress(hash->state, hash->block);

    for (size_t i = 0; i < bytes; i++) {
        output[i] = (uint8_t)(hash->state[i / 4] >> (24 - 8 * (i % 4)));
    }
}
