#include "m0plus/ml_kem.h"
#include "pqpico.h"

#define API(name) PQ_PASTE(PQ_NAMESPACE, name)

PQ_RUN(check_ek) {
    return API(check_ek)(call->in[0].data, call->in[0].bytes);
}

PQ_RUN(check_dk) {
    return API(check_dk)(call->in[0].data, call->in[0].bytes);
}

const pq_operation pq_operations[] = {
    {.name = "check_ek", .run = pq_run_check_ek},
    {.name = "check_dk", .run = pq_run_check_dk},
    {0},
};
