/* pqm4's names for the permutation. */
#ifndef KECCAKF1600_H
#define KECCAKF1600_H

#include "pq_keccak.h"

#define KeccakF1600_StatePermute pq_keccak_permute
#define KeccakF1600_StateXORBytes pq_keccak_xor_bytes
#define KeccakF1600_StateExtractBytes pq_keccak_extract_bytes

#endif
