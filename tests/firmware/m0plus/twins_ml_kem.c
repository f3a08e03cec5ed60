#include <string.h>

#include "keccak/keccak.h"
#include "ml_kem/sample.h"
#include "twins.h"

#define TRIALS 24

static kem_poly poly[2], factor;
static uint8_t bytes[2][KEM_ENCODED_BYTES + 4];

/* All at one limit, all at the other, in runs of the two that a layer adds up or cancels, at either
 * by chance, and anywhere between. */
static void fill(kem_poly *target, int trial, uint32_t least, uint32_t most) {
    for (size_t i = 0; i < KEM_N; i++) {
        uint32_t is_most = trial < 16 ? (i & ~1u) >> trial / 2 ^ trial : random_word();
        target->at[i] =
            trial < 20 ? (is_most & 1 ? most : least) : least + random_word() % (most - least + 1);
    }
}

static void start_alike(int trial, uint32_t least, uint32_t most) {
    fill(&poly[0], trial, least, most);
    poly[1] = poly[0];
    random_bytes(bytes[0], sizeof bytes[0]);
    memcpy(bytes[1], bytes[0], sizeof bytes[0]);
}

static void expect_alike(const char *what) {
    expect_same(what, &poly[0], &poly[1], sizeof poly[0]);
    expect_same(what, bytes[0], bytes[1], sizeof bytes[0]);
}

static void check_transforms(int trial) {
    start_alike(trial, 7 * KEM_Q, 12 * KEM_Q);
    m0plus_kem_ntt(&poly[0]);
    m0plus_kem_ntt_portable(&poly[1]);
    expect_alike("ntt");

    start_alike(trial, 0, 4 * KEM_Q - 1);
    m0plus_kem_inverse_ntt(&poly[0]);
    m0plus_kem_inverse_ntt_portable(&poly[1]);
    expect_alike("inverse_ntt");
}

static void check_product(int trial) {
    start_alike(trial, 0, UINT16_MAX - (KEM_Q - 1));
    fill(&factor, trial, 0, UINT16_MAX);
    kem_encoded b;
    random_bytes(&b, sizeof b);
    if (trial % 3) {
        memset(&b, trial % 3 == 1 ? 0xff : 0, sizeof b);
    }
    size_t first = trial < 20 ? 0 : KEM_OCTETS - 1 - (trial - 20) * 7, octets = KEM_OCTETS - first;
    m0plus_kem_multiply_add(&poly[0], factor.at, &b, first, octets);
    m0plus_kem_multiply_add_portable(&poly[1], factor.at, &b, first, octets);
    expect_alike("multiply_add");
}

static void check_encodings(int trial) {
    size_t offset = trial % 4, octets = trial ? KEM_OCTETS - trial + 1 : 1;
    start_alike(trial, KEM_LEAST_FACTOR, UINT16_MAX);
    m0plus_kem_encode(bytes[0] + offset, &poly[0], m0plus_kem_zetas[trial]);
    m0plus_kem_encode_portable(bytes[1] + offset, &poly[1], m0plus_kem_zetas[trial]);
    expect_alike("encode");

    start_alike(trial, 0, UINT16_MAX);
    m0plus_kem_decode(poly[0].at, bytes[0] + offset, octets);
    m0plus_kem_decode_portable(poly[1].at, bytes[1] + offset, octets);
    expect_alike("decode");

    for (unsigned bits = 1; bits <= 11; bits++) {
        start_alike(trial, 0, bits < 8 ? UINT16_MAX : (2 * KEM_Q + 2) << (11 - bits));
        m0plus_kem_compress(bytes[0] + offset, &poly[0], bits);
        m0plus_kem_compress_portable(bytes[1] + offset, &poly[1], bits);
        m0plus_kem_compress(poly[0].bytes, &poly[0], bits);
        m0plus_kem_compress_portable(poly[1].bytes, &poly[1], bits);
        expect_alike("compress");

        start_alike(trial, 0, UINT16_MAX - 2 * KEM_Q);
        if (trial < 2) {
            memset(bytes, -trial, sizeof bytes);
        }
        m0plus_kem_add_decompressed(&poly[0], bytes[0] + offset, bits, trial & 2 ? -1 : 1);
        m0plus_kem_add_decompressed_portable(&poly[1], bytes[1] + offset, bits, trial & 2 ? -1 : 1);
        expect_alike("add_decompressed");
    }
}

/* Blocks of candidates that are all accepted, all refused, on either side of q, and random. */
static void check_uniform(int trial) {
    uint32_t state[50] = {0};
    start_alike(trial, trial % 4 < 2 ? KEM_Q - 1 : 0, trial % 4 < 2 ? KEM_Q : 4095);
    for (size_t i = 0; i < KEM_BLOCK_CANDIDATES / 2; i++) {
        uint32_t pair = poly[0].at[2 * i] | poly[0].at[2 * i + 1] << 12;
        m0plus_keccak_xor_bytes(state, (const uint8_t *)&pair, 3 * i, 3);
    }
    for (size_t wanted = 1; wanted <= KEM_N; wanted += 15) {
        size_t count = m0plus_kem_accept_uniform(state, poly[0].at + trial, wanted);
        size_t expected = m0plus_kem_accept_uniform_portable(state, poly[1].at + trial, wanted);
        expect_same("accept_uniform's count", &count, &expected, sizeof count);
        expect_alike("accept_uniform");
    }
}

int main(void) {
    for (int trial = 0; trial < TRIALS; trial++) {
        check_transforms(trial);
        check_product(trial);
        check_encodings(trial);
        check_uniform(trial);
    }
    return twins_verdict();
}
