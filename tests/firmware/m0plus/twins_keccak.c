#include <string.h>

#include "common/secrets.h"
#include "keccak/keccak.h"
#include "twins.h"

static uint32_t state[2][50];
static uint8_t bytes[2][208];

static void start_alike(void) {
    random_bytes(state[0], sizeof state[0]);
    memcpy(state[1], state[0], sizeof state[0]);
    random_bytes(bytes[0], sizeof bytes[0]);
    memcpy(bytes[1], bytes[0], sizeof bytes[0]);
}

static void expect_alike(const char *what) {
    expect_same(what, state[0], state[1], sizeof state[0]);
    expect_same(what, bytes[0], bytes[1], sizeof bytes[0]);
}

int main(void) {
    for (int trial = 0; trial < 8; trial++) {
        start_alike();
        if (trial < 2) {
            memset(state, -trial, sizeof state);
        }
        m0plus_keccak_permute(state[0]);
        m0plus_keccak_permute_portable(state[1]);
        expect_alike("permute");
    }
    for (size_t offset = 0; offset < 4; offset++) {
        for (size_t count = 1; count <= 25; count += 6) {
            start_alike();
            m0plus_keccak_xor_lanes(state[0] + 25 - count, bytes[0] + offset, count);
            m0plus_keccak_xor_lanes_portable(state[1] + 25 - count, bytes[1] + offset, count);
            expect_alike("xor_lanes");
            m0plus_keccak_read_lanes(state[0], bytes[0] + offset, count);
            m0plus_keccak_read_lanes_portable(state[1], bytes[1] + offset, count);
            expect_alike("read_lanes");
        }
        for (size_t length = 0; length <= 72; length++) {
            start_alike();
            m0plus_wipe(bytes[0] + offset, length);
            m0plus_wipe_portable(bytes[1] + offset, length);
            expect_alike("wipe");
        }
    }
    return twins_verdict();
}
