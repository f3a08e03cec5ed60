/* An entry of A goes into its product a block of SHAKE128 at a time, and is never whole. */
#include "ml_dsa/matrix.h"

#include <string.h>

#include "common/secrets.h"

#define GROUP_CANDIDATES 8
#define GROUP_BYTES (3 * GROUP_CANDIDATES)
#define BLOCK_GROUPS (M0PLUS_SHAKE128_RATE / GROUP_BYTES)

static void start_entry(const uint8_t *rho, size_t row, size_t column, dsa_scratch *scratch) {
    uint8_t *seed = (uint8_t *)scratch->block;
    memcpy(seed, rho, DSA_RHO_BYTES);
    seed[DSA_RHO_BYTES] = (uint8_t)column;
    seed[DSA_RHO_BYTES + 1] = (uint8_t)row;
    /* rho is part of the public key, though it comes from the seed or is read from sk. */
    m0plus_declassify(seed, DSA_RHO_BYTES);
    m0plus_sponge_start(&scratch->sponge, M0PLUS_SHAKE128_RATE);
    m0plus_sponge_absorb(&scratch->sponge, seed, DSA_RHO_BYTES + 2);
    m0plus_sponge_finish(&scratch->sponge, M0PLUS_SHAKE_SUFFIX);
}

/* Puts the coefficients from `done` on in scratch->block, and returns how many: up to 56. */
static size_t continue_entry(size_t done, dsa_scratch *scratch) {
    size_t wanted = DSA_N - done;
    size_t groups = (wanted + GROUP_CANDIDATES - 1) / GROUP_CANDIDATES;
    groups = groups < BLOCK_GROUPS ? groups : BLOCK_GROUPS;
    uint8_t *bytes = (uint8_t *)scratch->block + sizeof scratch->block - M0PLUS_SHAKE128_RATE;
    m0plus_sponge_squeeze(&scratch->sponge, bytes, groups * GROUP_BYTES);
    size_t count = m0plus_dsa_take_uniform(scratch->block, bytes, groups);
    return count < wanted ? count : wanted;
}

void m0plus_dsa_expand_entry(dsa_poly entry, const uint8_t *rho, size_t row, size_t column,
                             dsa_scratch *scratch) {
    start_entry(rho, row, column, scratch);
    for (size_t done = 0, count; done < DSA_N; done += count) {
        count = continue_entry(done, scratch);
        memcpy(entry + done, scratch->block, count * sizeof *entry);
    }
}

void m0plus_dsa_add_entry_product(dsa_compact *sum, const uint8_t *rho, size_t row, size_t column,
                                  dsa_scratch *scratch) {
    start_entry(rho, row, column, scratch);
    for (size_t done = 0; done < DSA_N;) {
        size_t count = continue_entry(done, scratch);
        for (size_t j = 0; j < count; j++, done++) {
            dsa_store(
                sum, done,
                dsa_multiply_add(dsa_load(sum, done), scratch->block[j], scratch->poly[done]));
        }
    }
}

void m0plus_dsa_transform(dsa_poly p, const dsa_vector *vector, size_t column) {
    vector->format->unpack(p, vector->packed + column * vector->format->poly_bytes, DSA_N);
    m0plus_dsa_ntt(p);
}

void m0plus_dsa_transform_all(const dsa_vector *vector) {
    for (size_t column = 0; vector->transforms && column < vector->length; column++) {
        m0plus_dsa_transform(vector->transforms[column], vector, column);
    }
}

void m0plus_dsa_multiply_row(dsa_poly product, const uint8_t *rho, size_t row,
                             const dsa_vector *vector, dsa_scratch *scratch) {
    m0plus_wipe(product, sizeof(dsa_poly));
    for (size_t column = 0; column < vector->length; column++) {
        const int32_t *factor = scratch->poly;
        if (vector->transforms) {
            factor = vector->transforms[column];
        } else {
            m0plus_dsa_transform(scratch->poly, vector, column);
        }
        start_entry(rho, row, column, scratch);
        for (size_t done = 0, count; done < DSA_N; done += count) {
            count = continue_entry(done, scratch);
            m0plus_dsa_multiply_add(product + done, scratch->block, factor + done, count);
        }
    }
    m0plus_dsa_inverse_ntt(product);
}
