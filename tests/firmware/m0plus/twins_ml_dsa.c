/* ML-DSA's routines at the limits of their ranges: against their twins, and against the standard's
 * definitions in 64-bit arithmetic, since a twin would overflow just as its routine does. */
#include <stdbool.h>
#include <string.h>

#include "keccak/keccak.h"
#include "m0plus/ml_dsa.h"
#include "ml_dsa/challenge.h"
#include "ml_dsa/matrix.h"
#include "twins.h"

#define MOST_SUM (DSA_Q + 3 * DSA_Q / 10)
#define PATTERNS 24

static dsa_poly input, ours, twins;
static dsa_scratch scratch;

static void expect(const char *what, bool holds) {
    expect_same(what, &holds, &(bool){true}, sizeof holds);
}

static int32_t mod_q(int64_t value) {
    return (int32_t)((value % DSA_Q + DSA_Q) % DSA_Q);
}

/* Patterns 0 to 17 follow one bit of the index, or none, either way up. The next three pick a limit
 * at random, and the rest any value. */
static void fill(dsa_poly p, int32_t least, int32_t most, unsigned pattern) {
    for (size_t j = 0; j < DSA_N; j++) {
        uint32_t choice = pattern < 18 ? (j >> pattern / 2) ^ pattern : random_word();
        p[j] = choice & 1 ? least : most;
        if (pattern > 20) {
            p[j] = (int32_t)((uint32_t)least + choice % ((uint32_t)most - (uint32_t)least + 1));
        }
    }
}

static void start_from_input(void) {
    memcpy(ours, input, sizeof input);
    memcpy(twins, input, sizeof input);
}

/* Output j of the NTT is the value at zeta^(2 * BitRev8(j) + 1). */
static int32_t evaluate(const dsa_poly p, size_t j) {
    int64_t point = 1753, square = 1753, value = 0;
    for (size_t bit = DSA_N / 2; bit; bit /= 2) {
        square = square * square % DSA_Q;
        point = j & bit ? point * square % DSA_Q : point;
    }
    for (size_t i = DSA_N; i--;) {
        value = (value * point + p[i]) % DSA_Q;
    }
    return mod_q(value);
}

static void check_transforms(unsigned pattern) {
    fill(input, -(1 << 19), 1 << 19, pattern);
    start_from_input();
    m0plus_dsa_ntt(ours);
    m0plus_dsa_ntt_portable(twins);
    expect_same("ntt", ours, twins, sizeof ours);
    for (size_t j = pattern; j < DSA_N; j += PATTERNS) {
        expect("ntt's value", ours[j] >= 0 && ours[j] < DSA_Q &&
                                  mod_q((int64_t)ours[j] * DSA_N) == evaluate(input, j));
    }

    fill(input, 0, MOST_SUM, pattern);
    start_from_input();
    m0plus_dsa_inverse_ntt(ours);
    m0plus_dsa_inverse_ntt_portable(twins);
    expect_same("inverse_ntt", ours, twins, sizeof ours);
    for (size_t j = 0; j < DSA_N; j++) {
        expect("inverse_ntt's bound", ours[j] > -140 * DSA_Q && ours[j] < 140 * DSA_Q);
    }
    for (size_t j = pattern; j < DSA_N; j += PATTERNS) {
        expect("inverse_ntt's value", evaluate(ours, j) == mod_q((int64_t)input[j] * DSA_N));
    }
}

static void check_multiply_add(unsigned pattern) {
    static dsa_poly a, b;
    /* The estimate is lowest for large factors whose low 7 bits are set. */
    int32_t most = pattern % 4 ? DSA_Q - 1 : DSA_Q - 2;
    fill(a, pattern % 3 ? 0 : DSA_Q - 1000, most, pattern);
    fill(b, pattern % 3 ? 0 : DSA_Q - 1000, most, (pattern + 2) % PATTERNS);
    fill(input, 0, MOST_SUM, (pattern + 4) % PATTERNS);
    for (size_t count = pattern % 6; count <= DSA_N; count += 63) {
        start_from_input();
        m0plus_dsa_multiply_add(ours, a, b, count);
        m0plus_dsa_multiply_add_portable(twins, a, b, count);
        expect_same("multiply_add", ours, twins, sizeof ours);
        for (size_t j = 0; j < count; j++) {
            expect("multiply_add's value",
                   ours[j] >= 0 && ours[j] <= MOST_SUM &&
                       ours[j] % DSA_Q == mod_q(input[j] + (int64_t)a[j] * b[j]));
        }
    }
}

/* Algorithm 36, word for word. */
static int32_t high_bits(int32_t r, int32_t gamma2, int32_t *r0) {
    r = mod_q(r);
    *r0 = r % (2 * gamma2) > gamma2 ? r % (2 * gamma2) - 2 * gamma2 : r % (2 * gamma2);
    if (r - *r0 == DSA_Q - 1) {
        --*r0;
        return 0;
    }
    return (r - *r0) / (2 * gamma2);
}

static void check_rounding_of_input(const dsa_rounding *rounding) {
    static dsa_compact low[2];
    static dsa_poly change;
    int32_t gamma2 = rounding->gamma2, values = rounding->high_values, r0;
    start_from_input();
    m0plus_dsa_decompose(ours, &low[0], gamma2, rounding->reciprocal);
    m0plus_dsa_decompose_portable(twins, &low[1], gamma2, rounding->reciprocal);
    expect_same("decompose", ours, twins, sizeof ours);
    expect_same("decompose's low bits", &low[0], &low[1], sizeof low[0]);

    /* Changes that land on either edge of the same high bits, and just beyond. */
    for (size_t j = 0; j < DSA_N; j++) {
        high_bits(input[j], gamma2, &r0);
        change[j] = (random_word() & 1 ? gamma2 : -gamma2) - r0 + (int32_t)(random_word() % 3) - 1;
    }
    m0plus_dsa_make_hints(&low[1], 0, change, DSA_N, gamma2);
    for (size_t j = 0; j < DSA_N; j++) {
        int32_t moved = high_bits(input[j] + change[j], gamma2, &r0);
        int32_t r1 = high_bits(input[j], gamma2, &r0), held = dsa_load(&low[0], j);
        expect("decompose's value", ours[j] == r1 && held / 2 - gamma2 == r0);
        expect("make_hints", low[1].lower[j] == (moved != r1));
        expect("use_hint", m0plus_dsa_use_hint(r1, held, rounding) ==
                               (r1 + (r0 > 0 ? 1 : values - 1)) % values);
    }
}

/* Around each multiple of gamma2, as it is and from as far away as the routine allows. */
static void check_rounding(const dsa_rounding *rounding) {
    for (int32_t edge = 0; edge < DSA_Q; edge += rounding->gamma2) {
        for (int32_t j = 0; j < DSA_N; j++) {
            input[j] = edge + (j / 3 - 42) * (j < 60 ? 25 : 1) + (j % 3 - 1) * 252 * DSA_Q;
        }
        check_rounding_of_input(rounding);
    }
}

static void check_bounds(int32_t value, int32_t bound, const dsa_rounding *rounding) {
    bool fails = value >= bound || value <= -bound;
    size_t j = random_word() % DSA_N;
    memset(input, 0, sizeof input);
    start_from_input();
    input[j] = value;
    expect("check", (m0plus_dsa_check(input, DSA_N, bound) < 0) == fails);
    expect("add_and_check", (m0plus_dsa_add_and_check(ours, input, DSA_N, bound) < 0) == fails);
    /* With w1 zero and not zero, which sets the low bits' last bit either way. */
    for (int32_t w1 = 0; w1 < 2; w1++) {
        fill(twins, w1 * 2 * rounding->gamma2, w1 * 2 * rounding->gamma2, 0);
        m0plus_dsa_decompose(twins, &scratch.compact, rounding->gamma2, rounding->reciprocal);
        int32_t found = m0plus_dsa_subtract_and_check(&scratch.compact, input, rounding->gamma2,
                                                      rounding->gamma2 - bound);
        expect("subtract_and_check", (found < 0) == fails);
    }
}

static void check_take_uniform(size_t groups) {
    static const uint32_t edges[] = {0, DSA_Q - 1, DSA_Q, 0x7fffff, 0x800000 + DSA_Q - 1, 0xffffff};
    uint8_t bytes[M0PLUS_SHAKE128_RATE];
    uint32_t state[50] = {0};
    for (size_t i = 0; i < sizeof bytes; i += 3) {
        uint32_t candidate = random_word() & 1 ? edges[random_word() % 6] : random_word();
        memcpy(bytes + i, &candidate, 3);
    }
    m0plus_keccak_xor_lanes(state, bytes, sizeof bytes / M0PLUS_LANE_BYTES);
    start_from_input();
    expect("take_uniform's count", m0plus_dsa_take_uniform(ours, state, groups) ==
                                       m0plus_dsa_take_uniform_portable(twins, state, groups));
    expect_same("take_uniform", ours, twins, sizeof ours);
}

static void check_sum_rows(size_t subtracted, size_t added) {
    const uint32_t *rows[DSA_MAX_TAU + 2] = {0};
    random_bytes(scratch.table, sizeof scratch.table);
    for (size_t i = 0; i < subtracted + added; i++) {
        rows[i + (i >= subtracted)] = scratch.table + (i < 2 ? 255 * i : random_word() % DSA_N);
    }
    m0plus_dsa_sum_rows_portable((uint32_t *)twins, rows);
    m0plus_dsa_sum_rows(scratch.table, rows);
    expect_same("sum_rows", scratch.table, twins, DSA_QUARTER * sizeof *twins);
}

/* Puts c * input in `twins`, by the schoolbook, and the input in the scratch. */
static void prepare_product(const uint8_t *c, size_t tau) {
    memset(twins, 0, sizeof twins);
    for (size_t term = 0; term < tau; term++) {
        for (size_t j = 0; j < DSA_N; j++) {
            bool negative = (term < c[tau]) != (j + c[term] >= DSA_N);
            twins[(j + c[term]) % DSA_N] += negative ? -input[j] : input[j];
        }
    }
    memcpy(scratch.poly, input, sizeof input);
}

/* Terms of one sign, side by side, fill the lanes as far as any challenge can. */
static void check_products(const dsa_set *set, unsigned pattern) {
    uint8_t c[DSA_CHALLENGE_BYTES(DSA_MAX_TAU)];
    for (size_t term = 0; term < set->tau; term++) {
        c[term] = (uint8_t)(pattern % 3 ? term + 99 * pattern : 255 - 4 * term);
    }
    c[set->tau] = (uint8_t)(pattern < 18 ? pattern / 2 % 2 * set->tau : random_word() % set->tau);

    fill(input, -set->eta, set->eta, pattern);
    prepare_product(c, set->tau);
    m0plus_dsa_multiply_secret(c, set, &scratch);
    expect_same("multiply_secret", scratch.poly, twins, sizeof twins);

    fill(input, -4095, 4096, pattern);
    prepare_product(c, set->tau);
    for (size_t first = 0; first < DSA_N; first += DSA_QUARTER) {
        m0plus_dsa_multiply_t0(first, c, set, &scratch);
        expect_same("multiply_t0", scratch.quarter, twins + first, sizeof scratch.quarter);
    }

    fill(input, 0, 1023, pattern);
    prepare_product(c, set->tau);
    for (size_t j = 0; j < DSA_N; j++) {
        ours[j] = twins[j] * (1 << 13);
    }
    m0plus_dsa_subtract_t1_product(ours, c, set, &scratch);
    expect("subtract_t1_product", m0plus_dsa_check(ours, DSA_N, 1) == 0);
}

/* Apart from saved registers, the dead stack must be the same after signing with another key. */
#define STACK_WORDS (28 * 256)
#define MOST_SAVED_WORDS 15 /* Fewer than the smallest secret buffer has. */

static uint8_t pk[M0PLUS_ML_DSA_44_PK_BYTES], sk[2][M0PLUS_ML_DSA_44_SK_BYTES];
static uint8_t sig[2][M0PLUS_ML_DSA_44_SIG_BYTES], seed[M0PLUS_ML_DSA_SEED_BYTES];

/* Returns how many words of the dead stack have changed since the last call, leaving out those
 * small enough to be a count or an address in the list of a challenge's rows. */
__attribute__((always_inline)) static inline size_t changed_stack_words(void) {
    static uint32_t before[STACK_WORDS];
    volatile uint32_t *top;
    __asm__ volatile("mov %0, sp" : "=r"(top));
    size_t changed = 0;
    for (size_t i = 0; i < STACK_WORDS; i++) {
        uint32_t word = (top - STACK_WORDS)[i];
        changed += word != before[i] && word >> 20 != 0x200 && word;
        before[i] = word;
        (top - STACK_WORDS)[i] = 0;
    }
    return changed;
}

static void check_wiping(m0plus_ml_dsa_keygen *keygen, m0plus_ml_dsa_sign *sign) {
    size_t after_keygen, after_sign;
    changed_stack_words();
    for (size_t key = 0; key < 2; key++) {
        random_bytes(seed, sizeof seed);
        keygen(pk, sk[key], seed);
        after_keygen = changed_stack_words();
    }
    memcpy(sk[1], sk[0], DSA_RHO_BYTES); /* A is public, and is left. */
    for (size_t key = 0; key < 2; key++) {
        sign(sig[0], NULL, 0, NULL, 0, sk[key], NULL);
        after_sign = changed_stack_words();
    }
    expect("the stack after keygen", after_keygen <= MOST_SAVED_WORDS);
    expect("the stack after sign", after_sign <= MOST_SAVED_WORDS);

    sign(sig[1], NULL, 0, NULL, 0, sk[1], (const uint8_t[M0PLUS_ML_DSA_RND_BYTES]){0});
    expect_same("a signature with no rnd", sig[0], sig[1], sizeof sig[0]);
}

int main(void) {
    static const dsa_set sets[] = {
        {.eta = 2, .tau = 39, .beta = 78, .rounding = DSA_ROUNDING(44)},
        {.eta = 4, .tau = 49, .beta = 196, .rounding = DSA_ROUNDING(16)},
        {.eta = 2, .tau = 60, .beta = 120, .rounding = DSA_ROUNDING(16)},
    };
    for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
        check_transforms(pattern);
        check_multiply_add(pattern);
        check_take_uniform(1 + pattern % 7);
        check_sum_rows(pattern % 5 * 15, pattern % 2 ? DSA_MAX_TAU - pattern % 5 * 15 : 0);
    }
    for (const dsa_set *set = sets; set != sets + 3; set++) {
        check_rounding(&set->rounding);
        int32_t bound = set->rounding.gamma2 - set->beta;
        for (int32_t value = bound - 1; value <= bound + 1; value++) {
            check_bounds(value, bound, &set->rounding);
            check_bounds(-value, bound, &set->rounding);
        }
        for (unsigned pattern = 0; pattern < PATTERNS; pattern++) {
            check_products(set, pattern);
        }
    }
    check_wiping(m0plus_ml_dsa_44_keygen, m0plus_ml_dsa_44_sign);
    check_wiping(m0plus_ml_dsa_44_keygen_small, m0plus_ml_dsa_44_sign_small);
    return twins_verdict();
}
