/* Shaped like a KEM, and no more. It draws twice the coins that it is sent. */
#include <string.h>

#include "pqpico.h"

#define BYTES 64
#define IGNORES_CIPHERTEXT (VARIANT == 2)
#define KEYS_DIFFER (VARIANT == 3)
#define DECAPS_IS_TOO_BIG (VARIANT == 4)

static void mix(uint8_t *output, const uint8_t *key, const uint8_t *data) {
    for (int i = 0; i < BYTES; i++) {
        output[i] = key[i] ^ (IGNORES_CIPHERTEXT ? 0 : data[i]);
    }
}

PQ_RUN(keygen) {
    pq_randombytes(call->out[0].data, 40);
    pq_randombytes(call->out[0].data + 40, BYTES - 40);
    memcpy(call->out[1].data, call->out[0].data, BYTES);
    call->out[1].data[0] ^= KEYS_DIFFER;
    return 0;
}

PQ_RUN(encaps) {
    pq_randombytes(call->out[0].data, BYTES);
    mix(call->out[1].data, call->in[0].data, call->out[0].data);
    return 0;
}

PQ_RUN(decaps) {
    volatile uint8_t frame[DECAPS_IS_TOO_BIG ? 400000 : 1];
    frame[0] = 0;
    mix(call->out[0].data, call->in[0].data, call->in[1].data);
    return frame[0];
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "encaps", .run = pq_run_encaps},
    {.name = "decaps", .run = pq_run_decaps},
    {0},
};
