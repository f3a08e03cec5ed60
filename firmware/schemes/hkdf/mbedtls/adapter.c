#include "mbedtls/hkdf.h"
#include "pqpico.h"

PQ_RUN(derive) {
    const pq_input *ikm = &call->in[0], *salt = &call->in[1], *info = &call->in[2];
    pq_output *okm = &call->out[0];
    return mbedtls_hkdf(mbedtls_md_info_from_type(MBEDTLS_MD_SHA256), salt->data, salt->bytes,
                        ikm->data, ikm->bytes, info->data, info->bytes, okm->data, okm->bytes);
}

const pq_operation pq_operations[] = {{.name = "derive", .run = pq_run_derive}, {0}};
