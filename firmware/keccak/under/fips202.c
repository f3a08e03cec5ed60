/* The functions of PQClean's and pqm4's fips202.h (FIPS 202), on the chosen permutation.
 *
 * It is compiled with whichever of the two headers the scheme has. PQClean's contexts are on the
 * heap, and stay there, so that only the permutation differs from PQClean's own file. */
#include <stdlib.h>
#include <string.h>

#include "fips202.h"
#include "pq_keccak.h"

#define SHAKE_SUFFIX 0x1F
#define SHA3_SUFFIX 0x06
#define STATE_BYTES (PQ_KECCAK_LANES * sizeof(uint64_t))

/* An incremental context has one more lane: the bytes of the block that are absorbed, or that are
 * left to squeeze. */
#define COUNT PQ_KECCAK_LANES
#define INCREMENTAL_BYTES (STATE_BYTES + sizeof(uint64_t))

#ifdef PQC_SHAKECTX_BYTES
static uint64_t *allocate(size_t bytes) {
    uint64_t *lanes = malloc(bytes);
    if (!lanes) {
        abort();
    }
    return lanes;
}
#define ACQUIRE(context, bytes) ((context)->ctx = allocate(bytes))
#define RELEASE(context) free((context)->ctx)
#else
#define ACQUIRE(context, bytes) ((context)->ctx)
#define RELEASE(context) (void)(context)
#endif

/* Returns how much of the last block is filled. */
static size_t absorb(uint64_t *state, size_t rate, size_t filled, const uint8_t *input,
                     size_t bytes) {
    while (bytes >= rate - filled) {
        pq_keccak_xor_bytes(state, input, filled, rate - filled);
        pq_keccak_permute(state);
        input += rate - filled;
        bytes -= rate - filled;
        filled = 0;
    }
    pq_keccak_xor_bytes(state, input, filled, bytes);
    return filled + bytes;
}

static void pad(uint64_t *state, size_t rate, size_t filled, uint8_t suffix) {
    const uint8_t last_bit = 0x80;
    pq_keccak_xor_bytes(state, &suffix, filled, 1);
    pq_keccak_xor_bytes(state, &last_bit, rate - 1, 1);
}

/* Takes and returns the bytes that are left in the block. */
static size_t squeeze(uint64_t *state, size_t rate, size_t left, uint8_t *output, size_t bytes) {
    while (bytes) {
        if (!left) {
            pq_keccak_permute(state);
            left = rate;
        }
        size_t step = bytes < left ? bytes : left;
        pq_keccak_extract_bytes(state, output, rate - left, step);
        output += step;
        bytes -= step;
        left -= step;
    }
    return left;
}

static void absorb_all(uint64_t *state, size_t rate, uint8_t suffix, const uint8_t *input,
                       size_t bytes) {
    memset(state, 0, STATE_BYTES);
    pad(state, rate, absorb(state, rate, 0, input, bytes), suffix);
}

#define INCREMENTAL(name, rate)                                                                    \
    void name##_inc_init(name##incctx *state) {                                                    \
        memset(ACQUIRE(state, INCREMENTAL_BYTES), 0, INCREMENTAL_BYTES);                           \
    }                                                                                              \
    void name##_inc_absorb(name##incctx *state, const uint8_t *input, size_t bytes) {              \
        state->ctx[COUNT] = absorb(state->ctx, rate, state->ctx[COUNT], input, bytes);             \
    }                                                                                              \
    void name##_inc_ctx_clone(name##incctx *copy, const name##incctx *state) {                     \
        memcpy(ACQUIRE(copy, INCREMENTAL_BYTES), state->ctx, INCREMENTAL_BYTES);                   \
    }                                                                                              \
    void name##_inc_ctx_release(name##incctx *state) {                                             \
        RELEASE(state);                                                                            \
    }

#define SHAKE(name, rate)                                                                          \
    INCREMENTAL(name, rate)                                                                        \
    void name##_inc_finalize(name##incctx *state) {                                                \
        pad(state->ctx, rate, state->ctx[COUNT], SHAKE_SUFFIX);                                    \
        state->ctx[COUNT] = 0;                                                                     \
    }                                                                                              \
    void name##_inc_squeeze(uint8_t *output, size_t bytes, name##incctx *state) {                  \
        state->ctx[COUNT] = squeeze(state->ctx, rate, state->ctx[COUNT], output, bytes);           \
    }                                                                                              \
    void name##_absorb(name##ctx *state, const uint8_t *input, size_t bytes) {                     \
        absorb_all(ACQUIRE(state, STATE_BYTES), rate, SHAKE_SUFFIX, input, bytes);                 \
    }                                                                                              \
    void name##_squeezeblocks(uint8_t *output, size_t blocks, name##ctx *state) {                  \
        squeeze(state->ctx, rate, 0, output, (rate) * (blocks));                                   \
    }                                                                                              \
    void name##_ctx_clone(name##ctx *copy, const name##ctx *state) {                               \
        memcpy(ACQUIRE(copy, STATE_BYTES), state->ctx, STATE_BYTES);                               \
    }                                                                                              \
    void name##_ctx_release(name##ctx *state) {                                                    \
        RELEASE(state);                                                                            \
    }                                                                                              \
    void name(uint8_t *output, size_t output_bytes, const uint8_t *input, size_t input_bytes) {    \
        name##ctx state;                                                                           \
        name##_absorb(&state, input, input_bytes);                                                 \
        squeeze(state.ctx, rate, 0, output, output_bytes);                                         \
        RELEASE(&state);                                                                           \
    }

#define SHA3(name, rate)                                                                           \
    INCREMENTAL(name, rate)                                                                        \
    void name##_inc_finalize(uint8_t *digest, name##incctx *state) {                               \
        pad(state->ctx, rate, state->ctx[COUNT], SHA3_SUFFIX);                                     \
        squeeze(state->ctx, rate, 0, digest, (STATE_BYTES - (rate)) / 2);                          \
        RELEASE(state);                                                                            \
    }                                                                                              \
    void name(uint8_t *digest, const uint8_t *input, size_t bytes) {                               \
        uint64_t state[PQ_KECCAK_LANES];                                                           \
        absorb_all(state, rate, SHA3_SUFFIX, input, bytes);                                        \
        squeeze(state, rate, 0, digest, (STATE_BYTES - (rate)) / 2);                               \
    }

SHAKE(shake128, SHAKE128_RATE)
SHAKE(shake256, SHAKE256_RATE)
SHA3(sha3_256, SHA3_256_RATE)
SHA3(sha3_384, SHA3_384_RATE)
SHA3(sha3_512, SHA3_512_RATE)
