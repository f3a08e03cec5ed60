/* A product with c is a sum of shifted copies of the other factor, p. Let p[j + 256] be -p[j].
 *
 * Where the sums are small, a word carries several in lanes: with n lanes, word j of the table is
 * the sum of p[j + i * 256 / n] * 2^(i * 32 / n) over the lanes i. A negative lane borrows from the
 * next, and adding half a lane's range to every lane repays that. Any shift of p is then a run of
 * aligned words, or its negative.
 */
#include "ml_dsa/challenge.h"

#include "common/secrets.h"
#include "ml_dsa/hashing.h"

#define SIGN_BYTES 8

void m0plus_dsa_sample_challenge(dsa_challenge *c, const uint8_t *c_tilde, const dsa_set *set,
                                 dsa_scratch *scratch) {
    /* For each position, 1 + the index of the term that is there, or 0. */
    uint8_t *terms = (uint8_t *)scratch->poly;
    m0plus_wipe(terms, DSA_N);
    uint8_t *signs = (uint8_t *)scratch->block, *bytes = signs + SIGN_BYTES;
    m0plus_dsa_hash_start(&scratch->sponge, c_tilde, set->c_tilde_bytes);
    m0plus_dsa_hash_finish(&scratch->sponge, signs, SIGN_BYTES);

    c->tau = set->tau;
    for (size_t term = 0, used = 0; term < c->tau; used = (used + 1) % 32) {
        if (!used) {
            m0plus_sponge_squeeze(&scratch->sponge, bytes, 32);
        }
        size_t i = DSA_N - c->tau + term, j = bytes[used];
        if (j <= i) {
            if (terms[j]) {
                c->exponents[terms[j] - 1] += (uint16_t)(i - j);
                terms[i] = terms[j];
            }
            c->exponents[term] = (uint16_t)(j + (signs[term / 8] >> term % 8 & 1) * DSA_N);
            terms[j] = (uint8_t)++term;
        }
    }
}

/* Words `first` to `first` + 63 of the product of the table and the terms in [from, to). */
static void sum_terms(uint32_t *sums, const uint32_t *table, size_t first, const uint16_t *from,
                      const uint16_t *to) {
    const uint32_t *rows[DSA_MAX_TAU + 2], **subtracted = rows, **added = rows + (to - from);
    added[1] = NULL;
    for (; from != to; from++) {
        size_t start = first - *from;
        if (start & DSA_N) {
            *subtracted++ = table + start % DSA_N;
        } else {
            *added-- = table + start % DSA_N;
        }
    }
    *subtracted = NULL;
    m0plus_dsa_sum_rows(sums, rows);
}

static void lay_out_four_lanes(uint32_t *table) {
    for (uint32_t *p = table; p != table + 64; p++) {
        uint32_t word = p[0] + ((p[64] + ((p[128] + (p[192] << 8)) << 8)) << 8);
        p[0] = word;
        p[256] = -word;
        p[192] -= word << 8;
        p[128] += p[192] << 8;
        p[64] += p[128] << 8;
    }
}

static void lay_out_two_lanes(uint32_t *table) {
    for (uint32_t *p = table; p != table + 128; p++) {
        p[0] += p[128] << 16;
        p[128] -= p[0] << 16;
    }
}

/* A run may start at any of 256 words, so the table goes on for 64 more. */
static void continue_table(uint32_t *table) {
    for (uint32_t *p = table; p != table + 64; p++) {
        p[256] = -p[0];
    }
}

/* A lane of 8 bits holds up to 127: all 60 terms for eta = 2, and half of the 49 for eta = 4. */
void m0plus_dsa_multiply_secret(const dsa_challenge *c, unsigned eta, dsa_scratch *scratch) {
    uint32_t *table = scratch->table, *early = (uint32_t *)scratch->quarter;
    const uint16_t *rest = c->exponents + (eta == 2 ? 0 : c->tau / 2);
    lay_out_four_lanes(table);
    if (eta != 2) {
        sum_terms(early, table, 0, c->exponents, rest);
    }
    sum_terms(table, table, 0, rest, c->exponents + c->tau);

    for (int32_t *p = scratch->poly; p != scratch->poly + 64; p++) {
        uint32_t lanes = (uint32_t)*p + 0x80808080;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            p[64 * i] = (uint8_t)(lanes >> 8 * i) - 0x80;
        }
    }
    for (int32_t *p = scratch->poly; eta != 2 && p != scratch->poly + 64; p++) {
        uint32_t lanes = *early++ + 0x80808080;
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            p[64 * i] += (uint8_t)(lanes >> 8 * i) - 0x80;
        }
    }
}

/* A lane of 16 bits holds half of the terms: 30 * 1023 < 2^15. */
void m0plus_dsa_subtract_t1_product(dsa_poly w, const dsa_challenge *c, dsa_scratch *scratch) {
    const uint16_t *halves[] = {c->exponents, c->exponents + c->tau / 2, c->exponents + c->tau};
    lay_out_two_lanes(scratch->table);
    continue_table(scratch->table);
    for (size_t step = 0; step < 4; step++) {
        size_t first = step / 2 * 64, half = step % 2;
        sum_terms((uint32_t *)scratch->quarter, scratch->table, first, halves[half],
                  halves[half + 1]);
        for (size_t j = 0; j < 64; j++) {
            int32_t lanes = scratch->quarter[j], lower = (int16_t)lanes;
            w[first + j] -= lower * (1 << 13);
            w[first + j + 128] -= (lanes - lower) >> (16 - 13);
        }
    }
}

void m0plus_dsa_multiply_t0(const dsa_challenge *c, size_t first, dsa_scratch *scratch) {
    continue_table(scratch->table);
    sum_terms((uint32_t *)scratch->quarter, scratch->table, first, c->exponents,
              c->exponents + c->tau);
}
