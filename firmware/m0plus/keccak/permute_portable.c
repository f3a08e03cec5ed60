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
    uint32_t parity[2][5], moved[50];
    for (unsigned round = 0; round < 24; round++) {
        for (unsigned half = 0; half < 2; half++) {
            for (unsigned x = 0; x < 5; x++) {
                const uint32_t *column = state + half * M0PLUS_ODD + x;
                parity[half][x] = column[0] ^ column[5] ^ column[10] ^ column[15] ^ column[20];
            }
        }
        for (unsigned x = 0; x < 5; x++) {
            unsigned left = mod5(x + 4), right = mod5(x + 1);
            uint32_t theta[2] = {parity[0][left] ^ rotate_left(parity[1][right], 1),
                                 parity[1][left] ^ parity[0][right]};
            for (unsigned y = 0; y < 5; y++) {
                unsigned from = x + 5 * y, to = y + 5 * mod5(2 * x + 3 * y);
                for (unsigned half = 0; half < 2; half++) {
                    unsigned bits = rho_bits[from] + half;
                    uint32_t word = state[half * M0PLUS_ODD + from] ^ theta[half];
                    moved[bits % 2 * M0PLUS_ODD + to] = rotate_left(word, bits / 2);
                }
            }
        }
        for (unsigned row = 0; row < 50; row += 5) {
            const uint32_t *in = moved + row;
            for (unsigned x = 0; x < 5; x++) {
                state[row + x] = in[x] ^ (~in[mod5(x + 1)] & in[mod5(x + 2)]);
            }
        }
        state[0] ^= m0plus_keccak_round_constants[round][0];
        state[M0PLUS_ODD] ^= m0plus_keccak_round_constants[round][1];
    }
    m0plus_wipe(parity, sizeof parity);
    m0plus_wipe(moved, sizeof moved);
}
