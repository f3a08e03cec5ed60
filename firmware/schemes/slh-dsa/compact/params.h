/* FIPS 205, table 2. The build gives SLH_N, SLH_D, SLH_HP (h'), SLH_A and SLH_K, and defines
 * SLH_SHAKE for a SHAKE set. */
#ifndef SLH_PARAMS_H
#define SLH_PARAMS_H

/* Section 5, with lg_w = 4: two digits for each byte, and a checksum below 16^3. */
#define WOTS_W 16
#define WOTS_LEN1 (2 * SLH_N)
#define WOTS_LEN (WOTS_LEN1 + 3)

#define WOTS_SIG_BYTES (WOTS_LEN * SLH_N)
#define XMSS_SIG_BYTES (WOTS_SIG_BYTES + SLH_HP * SLH_N)
#define FORS_SIG_BYTES (SLH_K * (1 + SLH_A) * SLH_N)

/* The three parts of a message's digest, and their sum m (section 9). */
#define SLH_TREE_BITS ((SLH_D - 1) * SLH_HP)
#define SLH_MD_BYTES ((SLH_K * SLH_A + 7) / 8)
#define SLH_TREE_BYTES ((SLH_TREE_BITS + 7) / 8)
#define SLH_LEAF_BYTES ((SLH_HP + 7) / 8)
#define SLH_M (SLH_MD_BYTES + SLH_TREE_BYTES + SLH_LEAF_BYTES)

#endif
