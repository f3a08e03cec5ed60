/* pqm4's interface to the permutation. firmware/keccak/under/pqm4.c has the functions. */
#ifndef KECCAKF1600_H
#define KECCAKF1600_H

#include <stdint.h>

void KeccakF1600_StatePermute(uint64_t *state);
void KeccakF1600_StateXORBytes(uint64_t *state, const uint8_t *input, unsigned offset,
                               unsigned bytes);
void KeccakF1600_StateExtractBytes(uint64_t *state, uint8_t *output, unsigned offset,
                                   unsigned bytes);

#endif
