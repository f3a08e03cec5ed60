/* Echoes its input in capitals, up to a full stop, on both UART0 and USB. loader.c starts it. */
#include <ctype.h>
#include <stdio.h>

#include "pico/stdlib.h"

int main(void) {
    stdio_init_all();
    puts("ready");
    for (int character; (character = getchar()) != '.';) {
        putchar(toupper(character));
    }
    sleep_ms(5); /* for the USB interrupt to send the last bytes */
}
