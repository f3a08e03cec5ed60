/* The P-256 key pair that ECDSA and ECDH work on. */
#ifndef PQ_P256_H
#define PQ_P256_H

#include "drbg.h"
#include "mbedtls/ecp.h"

extern mbedtls_ecp_keypair pq_key;

/* The operation `keygen`, for both schemes: pq_run_keygen, and then pq_export_key. */
pq_step pq_run_keygen, pq_export_key;

int pq_import_secret_key(const pq_input *sk);
int pq_import_public_key(const pq_input *pk);

int pq_write_point(const mbedtls_ecp_group *group, const mbedtls_ecp_point *point, pq_output *pk);

#endif
