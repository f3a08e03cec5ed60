/* For code written for pqm4, which never releases a context. So no context here uses the heap.
 * firmware/keccak/under/fips202.c has the functions. */
#ifndef FIPS202_H
#define FIPS202_H

#include <stddef.h>
#include <stdint.h>

#define SHAKE128_RATE 168
#define SHAKE256_RATE 136
#define SHA3_256_RATE 136
#define SHA3_384_RATE 104
#define SHA3_512_RATE 72

#define PQ_DECLARE_INCREMENTAL(name)                                                               \
    typedef struct {                                                                               \
        uint64_t ctx[26];                                                                          \
    } name##incctx;                                                                                \
    void name##_inc_init(name##incctx *state);                                                     \
    void name##_inc_absorb(name##incctx *state, const uint8_t *input, size_t bytes);               \
    void name##_inc_ctx_clone(name##incctx *copy, const name##incctx *state);                      \
    void name##_inc_ctx_release(name##incctx *state)

#define PQ_DECLARE_SHAKE(name)                                                                     \
    PQ_DECLARE_INCREMENTAL(name);                                                                  \
    typedef struct {                                                                               \
        uint64_t ctx[25];                                                                          \
    } name##ctx;                                                                                   \
    void name##_inc_finalize(name##incctx *state);                                                 \
    void name##_inc_squeeze(uint8_t *output, size_t bytes, name##incctx *state);                   \
    void name##_absorb(name##ctx *state, const uint8_t *input, size_t bytes);                      \
    void name##_squeezeblocks(uint8_t *output, size_t blocks, name##ctx *state);                   \
    void name##_ctx_clone(name##ctx *copy, const name##ctx *state);                                \
    void name##_ctx_release(name##ctx *state);                                                     \
    void name(uint8_t *output, size_t output_bytes, const uint8_t *input, size_t input_bytes)

#define PQ_DECLARE_SHA3(name)                                                                      \
    PQ_DECLARE_INCREMENTAL(name);                                                                  \
    void name##_inc_finalize(uint8_t *digest, name##incctx *state);                                \
    void name(uint8_t *digest, const uint8_t *input, size_t bytes)

PQ_DECLARE_SHAKE(shake128);
PQ_DECLARE_SHAKE(shake256);
PQ_DECLARE_SHA3(sha3_256);
PQ_DECLARE_SHA3(sha3_384);
PQ_DECLARE_SHA3(sha3_512);

#endif
