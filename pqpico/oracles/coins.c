/* randombytes for a host build of PQClean. It gives the bytes that host_set_coins was given. */
#include <stddef.h>
#include <stdint.h>

static const uint8_t *coins;
static size_t coin_bytes;

/* Bytes asked for. Those beyond the coins are zeros, and the caller throws the result away. */
size_t host_coins_drawn;

void host_set_coins(const uint8_t *data, size_t bytes) {
    coins = data;
    coin_bytes = bytes;
    host_coins_drawn = 0;
}

int PQCLEAN_randombytes(uint8_t *output, size_t bytes) {
    for (size_t i = 0; i < bytes; i++, host_coins_drawn++) {
        output[i] = host_coins_drawn < coin_bytes ? coins[host_coins_drawn] : 0;
    }
    return 0;
}
