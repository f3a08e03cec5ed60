/* NIST's rng.h gives randombytes a length of 64 bits, which this core passes in other registers. */
#include "pqpico.h"

int pq_nist_randombytes(unsigned char *output, unsigned long long bytes) {
    return pq_randombytes(output, (size_t)bytes);
}
