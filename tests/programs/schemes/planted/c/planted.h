#include <stdint.h>

/* Each takes 16 secret bytes and 16 public ones, word-aligned. */
typedef uint32_t planted(const uint8_t *key, const uint8_t *nonce);

planted early_exit, whole_compare, flash_table, sram_table, table_scan, divide, multiply_and_shift;
planted long_multiply, multiply_by_halves, rom_helper, masked_and_overwritten, half_overwritten;
planted thrash;
