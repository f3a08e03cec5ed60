/* Each leak's line ends with a comment that names it. The tests look for those. */
#include "planted.h"

#include <string.h>

#define Q 3329

static const uint8_t in_flash[256] = {99, 124, 119, [128] = 205, [255] = 22};
uint8_t in_sram[256];
volatile uint32_t scratch[4];

uint32_t early_exit(const uint8_t *key, const uint8_t *nonce) {
    for (int i = 0; i < 16; i++) {
        if ((key[i] & 1) != (nonce[i] & 1)) { /* leak: early_exit */
            return 1;
        }
    }
    return 0;
}

uint32_t whole_compare(const uint8_t *key, const uint8_t *nonce) {
    uint32_t difference = 0;
    for (int i = 0; i < 16; i++) {
        difference |= key[i] ^ nonce[i];
    }
    return -difference >> 31;
}

uint32_t flash_table(const uint8_t *key, const uint8_t *nonce) {
    uint32_t sum = in_flash[nonce[0]];
    for (int i = 0; i < 16; i++) {
        sum += in_flash[key[i]]; /* leak: flash_table */
    }
    return sum;
}

uint32_t sram_table(const uint8_t *key, const uint8_t *nonce) {
    return in_sram[key[0] ^ nonce[0]]; /* leak: sram_table */
}

uint32_t table_scan(const uint8_t *key, const uint8_t *nonce) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < 256; i++) {
        found |= in_flash[i] & ((key[0] ^ nonce[0] ^ i) - 1) >> 8;
    }
    return found;
}

/* As poly_tomsg was before KyberSlash. */
uint32_t divide(const uint8_t *key, const uint8_t *nonce) {
    uint32_t t = (key[0] | key[1] << 8) & 0xFFF;
    return ((t << 1) + Q / 2) / Q + nonce[0]; /* leak: divide */
}

uint32_t multiply_and_shift(const uint8_t *key, const uint8_t *nonce) {
    uint32_t t = (key[0] | key[1] << 8) & 0xFFF;
    return (((t << 1) + 1665) * 80635 >> 28) + nonce[0];
}

uint32_t long_multiply(const uint8_t *key, const uint8_t *nonce) {
    uint32_t a = *(const uint32_t *)key, b = *(const uint32_t *)nonce;
    return (uint64_t)a * b >> 32; /* leak: long_multiply */
}

uint32_t multiply_by_halves(const uint8_t *key, const uint8_t *nonce) {
    uint32_t a = *(const uint32_t *)key, b = *(const uint32_t *)nonce;
    uint32_t middle = (a >> 16) * (b & 0xFFFF) + ((a & 0xFFFF) * (b & 0xFFFF) >> 16);
    uint32_t other = (a & 0xFFFF) * (b >> 16) + (middle & 0xFFFF);
    return (a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16);
}

uint32_t rom_helper(const uint8_t *key, const uint8_t *nonce) {
    memcpy(in_sram, nonce, key[0] & 15); /* leak: rom_helper */
    return 0;
}

/* The branches here read what was once secret, and no longer is. */
uint32_t masked_and_overwritten(const uint8_t *key, const uint8_t *nonce) {
    scratch[0] = key[0] << 8 | nonce[0];
    if (scratch[0] & 0xFF) {
        scratch[1] = 1;
    }
    scratch[0] = key[1] ^ nonce[1];
    scratch[0] = nonce[2];
    return scratch[0] > 7 ? in_flash[scratch[0]] : scratch[1];
}

/* As above, but one byte of the secret outlives the overwriting. */
uint32_t half_overwritten(const uint8_t *key, const uint8_t *nonce) {
    scratch[0] = key[0] << 8 | key[1];
    *(volatile uint8_t *)scratch = nonce[0];
    if (scratch[0] == nonce[0]) { /* leak: half_overwritten */
        scratch[1] = 1;
    }
    return 0;
}
