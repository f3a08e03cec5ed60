/* SHA-256 (FIPS 180-4), small and slow, for the firmware's hash of itself. */
#ifndef PQ_SHA256_H
#define PQ_SHA256_H

#include <stddef.h>
#include <stdint.h>

void pq_sha256(uint8_t digest[32], const uint8_t *message, size_t bytes);

#endif
