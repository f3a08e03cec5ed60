/* Only the permutation is timed, and not the conversion to and from its order of bits. */
#include "pq_keccak.h"
#include "pqpico.h"

static uint64_t state[PQ_KECCAK_LANES];

static int load(pq_call *call) {
    pq_keccak_xor_bytes(state, call->in[0].data, 0, sizeof state);
    return 0;
}

PQ_RUN(permute) {
    (void)call;
    pq_keccak_permute(state);
    return 0;
}

static int store(pq_call *call) {
    pq_keccak_extract_bytes(state, call->out[0].data, 0, sizeof state);
    return 0;
}

const pq_operation pq_operations[] = {
    {.name = "permute", .prepare = load, .run = pq_run_permute, .finish = store},
    {0},
};
