/* More coins, for an operation that draws an unbounded amount. They are test inputs, not secrets.
 */
#ifndef PQ_GENERATOR_H
#define PQ_GENERATOR_H

#include "pqpico.h"

/* Seeds the generator from the first 16 bytes of the coins. */
void pq_seed_generator(pq_input coins);

/* The stream of bytes does not depend on how it is split between calls. */
void pq_generate(uint8_t *output, size_t bytes);

#endif
