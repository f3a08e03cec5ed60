#include "common/secrets.h"
#include "keccak/keccak.h"

/* Rho's offset for each lane (FIPS 202, table 2), modulo 64. */
static const uint8_t rho_bits[25] = {0,  1,  62, 28, 27, 36, 44, 6,  55, 20, 3,  10, 43,
                                     25, 39, 41, 45, 15, 21, 8,  18, 2,  61, 56, 14};

/* Modulo 5 for 0 to 24, as ARMv6-M cannot divide. */
static unsigned mod5(unsigned value) {
    return value - 5 * (value * 13 >> 6);
}

static uint32_t rotate_left(uint32_t word, unsigned bits) {
    return word << (bits & 31) | word >> (-bits & 31);
}

/* FIPS 202, algorithms 1 to 7. `half` is 0 for a lane's even bits and 1 for its odd bits. */
void M0PLUS_TWIN(m0plus_keccak_permute)(uint32_t state[50]) {
    uint32_t parity[5][2], moved[25][2];
    for (unsigned round = 0; round < 24; round++) {
        for (unsigned i = 0; i < 10; i++) {
            parity[i / 2][i % 2] =
                state[i] ^ state[i + 10] ^ state[i + 20] ^ state[i + 30] ^ state[i + 40];
        }
        for (unsigned x = 0; x < 5; x++) {
            const uint32_t *left = parity[mod5(x + 4)], *right = parity[mod5(x + 1)];
            uint32_t theta[2] = {left[0] ^ rotate_left(right[1], 1), left[1] ^ right[0]};
            for (unsigned y = 0; y < 5; y++) {
                unsigned from = x + 5 * y, to = y + 5 * mod5(2 * x + 3 * y);
                for (unsigned half = 0; half < 2; half++) {
                    unsigned bits = rho_bits[from] + half;
                    moved[to][bits % 2] =
                        rotate_left(state[2 * from + half] ^ theta[half], bits / 2);
                }
            }
        }
        for (unsigned row = 0; row < 25; row += 5) {
            for (unsigned x = 0; x < 5; x++) {
                const uint32_t *next = moved[row + mod5(x + 1)], *after = moved[row + mod5(x + 2)];
                state[2 * (row + x)] = moved[row + x][0] ^ (~next[0] & after[0]);
                state[2 * (row + x) + 1] = moved[row + x][1] ^ (~next[1] & after[1]);
            }
        }
        state[0] ^= m0plus_keccak_round_constants[round][0];
        state[1] ^= m0plus_keccak_round_constants[round][1];
    }
    m0plus_wipe(parity, sizeof parity);
    m0plus_wipe(moved, sizeof moved);
}
