/* Coefficients as bit fields (FIPS 204, algorithms 16 to 19). Bytes may have any alignment.
 *
 * `count` is a positive multiple of 8. A packer's coefficients must be in its range, and an
 * unpacker gives whatever the fields hold.
 */
#ifndef M0PLUS_DSA_PACKING_H
#define M0PLUS_DSA_PACKING_H

#include <stddef.h>
#include <stdint.h>

typedef void dsa_packer(uint8_t *bytes, const int32_t *p, size_t count);
typedef void dsa_unpacker(int32_t *p, const uint8_t *bytes, size_t count);

typedef struct {
    dsa_packer *pack;
    dsa_unpacker *unpack;
    size_t poly_bytes;
} dsa_format;

#define DSA_POLY_BYTES(bits) (32 * (bits))
#define DSA_T0_BYTES DSA_POLY_BYTES(13)
#define DSA_T1_BYTES DSA_POLY_BYTES(10)

/* Each is named for its bits, and packs the range beside it. */
dsa_packer m0plus_dsa_pack_s3, m0plus_dsa_pack_s4;   /* [-2, 2] and [-4, 4] */
dsa_packer m0plus_dsa_pack_w4, m0plus_dsa_pack_w6;   /* [0, 15] and [0, 43] */
dsa_packer m0plus_dsa_pack_t10, m0plus_dsa_pack_t13; /* [0, 2^10) and (-2^12, 2^12] */
dsa_packer m0plus_dsa_pack_z18, m0plus_dsa_pack_z20; /* (-2^17, 2^17] and (-2^19, 2^19] */

dsa_unpacker m0plus_dsa_unpack_s3, m0plus_dsa_unpack_s4;
dsa_unpacker m0plus_dsa_unpack_t10, m0plus_dsa_unpack_t13;
dsa_unpacker m0plus_dsa_unpack_z18, m0plus_dsa_unpack_z20;

#endif
