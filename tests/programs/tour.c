#include <math.h>
#include <stdio.h>

#include "hardware/clocks.h"
#include "hardware/interp.h"
#include "hardware/watchdog.h"
#include "pico/rand.h"
#include "pico/stdlib.h"

static volatile int rings;

static bool ring(repeating_timer_t *timer) {
    (void)timer;
    rings++;
    return true;
}

__attribute__((noipa)) int fibonacci(int n) {
    volatile int sum = n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
    return sum;
}

/* The examples in RP2040 datasheet 2.3.1.6, which gives what they print. */
static void interpolate(void) {
    interp_config config = interp_default_config();
    interp_config_set_signed(&config, true);
    interp_config_set_mask(&config, 4, 7);
    interp_set_config(interp0, 0, &config);
    interp0->accum[0] = 0x1234abcd;
    printf("mask %08lx\n", interp0->add_raw[0]);

    config = interp_default_config();
    interp_config_set_cross_result(&config, true);
    interp_set_config(interp0, 0, &config);
    interp_set_config(interp0, 1, &config);
    interp0->accum[0] = 123;
    interp0->accum[1] = 456;
    interp0->base[0] = 1;
    (void)interp0->pop[1];
    printf("cross %lu %lu\n", interp0->peek[0], interp0->peek[1]);

    config = interp_default_config();
    interp_set_config(interp0, 1, &config);
    interp_config_set_blend(&config, true);
    interp_set_config(interp0, 0, &config);
    interp0->base[0] = 500;
    interp0->base[1] = 1000;
    interp0->accum[1] = 255;
    printf("blend %lu\n", interp0->peek[1]);
}

int main(void) {
    if (watchdog_caused_reboot()) {
        stdio_init_all();
        puts("rebooted");
        return 0;
    }
    set_sys_clock_khz(100000, true);
    stdio_init_all();
    printf("clock %lu\n", frequency_count_khz(CLOCKS_FC0_SRC_VALUE_CLK_SYS));

    volatile float two = 2;
    volatile int64_t big = -1234567890123;
    printf("float %.5f %.9f\n", sqrtf(two), sin((double)two));
    printf("divide %lld %d\n", big / 1000, (int)two * -50 % 7);
    printf("fibonacci %d\n", fibonacci(4));

    repeating_timer_t timer;
    add_repeating_timer_ms(-1000, ring, NULL, &timer);
    absolute_time_t start = get_absolute_time();
    sleep_ms(60500);
    printf("slept %lld ms, %d rings\n", absolute_time_diff_us(start, get_absolute_time()) / 1000,
           rings);
    cancel_repeating_timer(&timer);

    gpio_init(25);
    gpio_set_dir(25, GPIO_OUT);
    gpio_put(25, true);
    gpio_init(3);
    gpio_pull_up(3);
    printf("pins %d %d %d\n", gpio_get(25), gpio_get(3), gpio_get(4));
    printf("random %d\n", get_rand_64() != get_rand_64());
    interpolate();

    watchdog_enable(100, false);
    for (;;) {
        sleep_ms(1000);
    }
}
