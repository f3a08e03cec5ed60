/* The classical schemes draw an unbounded amount of randomness, so their coins seed a CTR_DRBG. */
#ifndef PQ_DRBG_H
#define PQ_DRBG_H

#include "mbedtls/ctr_drbg.h"
#include "pqpico.h"
#include "try.h"

extern mbedtls_ctr_drbg_context pq_drbg;

/* The last two arguments of a function that takes a generator. */
#define PQ_RNG mbedtls_ctr_drbg_random, &pq_drbg

/* Seeds the generator from 32 coins. Seeding is not timed; drawing is, as in the paper. */
pq_step pq_seed_drbg;

#endif
