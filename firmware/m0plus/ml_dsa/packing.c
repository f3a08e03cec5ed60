/* One loop each way, which the compiler unrolls for each width. A field holds top - coefficient,
 * or the coefficient itself if `top` is 0. */
#include "ml_dsa/packing.h"

#define SPECIALISED static inline __attribute__((always_inline))

/* A number of fields that fills whole bytes. */
#define GROUP(bits) ((bits) % 2 ? 8 : (bits) % 8 == 4 && (bits) > 8 ? 2 : 4)

SPECIALISED void pack(uint8_t *bytes, const int32_t *p, size_t count, unsigned bits, int32_t top) {
    const int32_t *end = p + count;
    const unsigned group = GROUP(bits);
    do {
        uint32_t held = 0;
#pragma GCC unroll 8
        for (unsigned j = 0; j < group; j++) {
            held |= (uint32_t)(top ? top - p[j] : p[j]) << j * bits % 8;
#pragma GCC unroll 3
            for (unsigned byte = j * bits / 8; byte < (j + 1) * bits / 8; byte++) {
                bytes[byte] = (uint8_t)held;
                held >>= 8;
            }
        }
        bytes += group * bits / 8;
        p += group;
    } while (p != end);
}

SPECIALISED void unpack(int32_t *p, const uint8_t *bytes, size_t count, unsigned bits,
                        int32_t top) {
    const int32_t *end = p + count;
    const unsigned group = GROUP(bits);
    do {
        uint32_t held = 0;
#pragma GCC unroll 8
        for (unsigned j = 0; j < group; j++) {
#pragma GCC unroll 3
            for (unsigned byte = (j * bits + 7) / 8; 8 * byte < (j + 1) * bits; byte++) {
                held |= (uint32_t)bytes[byte] << (8 * byte - j * bits);
            }
            int32_t field = (int32_t)(held & ((1u << bits) - 1));
            p[j] = top ? top - field : field;
            held >>= bits;
        }
        bytes += group * bits / 8;
        p += group;
    } while (p != end);
}

#define PACKER(letter, bits, top)                                                                  \
    void m0plus_dsa_pack_##letter##bits(uint8_t *bytes, const int32_t *p, size_t count) {          \
        pack(bytes, p, count, bits, top);                                                          \
    }

#define BOTH_WAYS(letter, bits, top)                                                               \
    PACKER(letter, bits, top)                                                                      \
    void m0plus_dsa_unpack_##letter##bits(int32_t *p, const uint8_t *bytes, size_t count) {        \
        unpack(p, bytes, count, bits, top);                                                        \
    }

PACKER(w, 4, 0)
PACKER(w, 6, 0)
BOTH_WAYS(s, 3, 2)
BOTH_WAYS(s, 4, 4)
BOTH_WAYS(t, 10, 0)
BOTH_WAYS(t, 13, 1 << 12)
BOTH_WAYS(z, 18, 1 << 17)
BOTH_WAYS(z, 20, 1 << 19)
