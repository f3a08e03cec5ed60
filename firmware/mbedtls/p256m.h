/* p256-m, with keys encoded as Mbed TLS's own P-256 encodes them. */
#ifndef PQ_P256M_H
#define PQ_P256M_H

#include "drbg.h"
#include "p256-m.h"

/* SEC 1, 2.3.3. p256-m takes the 64 bytes that follow it. */
#define PQ_UNCOMPRESSED 0x04

int pq_p256m_keygen(uint8_t pk[65], uint8_t sk[32]);

/* The operation `keygen`, for both schemes. */
pq_step pq_run_keygen;

#endif
