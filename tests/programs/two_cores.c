#include "pico/multicore.h"

static void idle(void) {
}

int main(void) {
    multicore_launch_core1(idle);
}
