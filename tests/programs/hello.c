#include <stdio.h>

#include "pico/stdlib.h"

int main(void) {
    stdio_init_all();
    puts("hello");
    panic("goodbye");
}
