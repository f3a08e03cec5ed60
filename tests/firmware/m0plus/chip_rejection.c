/* Runs of rejections far longer than any seed that can be found would give. This program's own
 * m0plus_keccak_permute takes the place of the library's, and deals out the blocks. */
#include <string.h>

#include "keccak/keccak.h"
#include "ml_kem/sample.h"
#include "twins.h"

static uint32_t accepted_in_256, blocks;
static uint16_t accepted[KEM_N + KEM_BLOCK_CANDIDATES];
static size_t count;

/* Every third block has nothing to accept. */
void m0plus_keccak_permute(uint32_t state[50]) {
    expect_same("the need for another block", &(int){count < KEM_N}, &(int){1}, sizeof(int));
    memset(state, 0, 50 * sizeof *state);
    blocks++;
    for (size_t i = 0; i < KEM_BLOCK_CANDIDATES; i++) {
        uint32_t value = KEM_Q + random_word() % (4096 - KEM_Q);
        if (blocks % 3 && random_word() % 256 < accepted_in_256) {
            value = accepted[count++] = random_word() % KEM_Q;
        }
        value <<= i % 2 * 4;
        m0plus_keccak_xor_bytes(state, (const uint8_t *)&value, 3 * i / 2, 2);
    }
}

int main(void) {
    static kem_poly sum, expected;
    static kem_encoded b;
    static kem_seed rho;
    static m0plus_sponge sponge;
    for (accepted_in_256 = 256; accepted_in_256 >= 4; accepted_in_256 /= 2) {
        count = 0;
        random_bytes(&b, sizeof b);
        m0plus_kem_add_matrix_product(&sponge, &sum, &rho, 0, 0, &b);
        m0plus_kem_multiply_add_portable(&expected, accepted, &b, 0, KEM_OCTETS);
        expect_same("the product", &sum, &expected, sizeof sum);
    }
    return twins_verdict();
}
