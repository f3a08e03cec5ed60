/* The uses of H, which is SHAKE256, that more than one operation has. */
#ifndef M0PLUS_DSA_HASHING_H
#define M0PLUS_DSA_HASHING_H

#include "ml_dsa/scratch.h"
#include "ml_dsa/set.h"

/* M' of algorithms 2 and 3, in its parts. */
typedef struct {
    const uint8_t *message;
    size_t message_bytes;
    const uint8_t *context;
    size_t context_bytes; /* At most 255 by the time that it is hashed. */
} dsa_message;

/* Starts H on its first input. */
void m0plus_dsa_hash_start(m0plus_sponge *sponge, const uint8_t *input, size_t bytes);

/* Ends the input and gives the first output. */
void m0plus_dsa_hash_finish(m0plus_sponge *sponge, uint8_t *output, size_t bytes);

/* mu = H(tr || M') (algorithm 7, line 6). It may take the place of tr. */
void m0plus_dsa_hash_message(m0plus_sponge *sponge, uint8_t mu[DSA_HASH_BYTES],
                             const uint8_t tr[DSA_HASH_BYTES], const dsa_message *message);

/* Absorbs one polynomial of w1Encode (algorithm 28). Uses scratch->block. */
void m0plus_dsa_hash_w1(m0plus_sponge *sponge, const dsa_poly w1, const dsa_set *set,
                        dsa_scratch *scratch);

#endif
