/* The SDK's own ways to use core 1, the DMA and the flash stream. */
#include <stdio.h>
#include <string.h>

#include "hardware/dma.h"
#include "hardware/structs/xip_ctrl.h"
#include "pico/multicore.h"
#include "pico/stdlib.h"

static const uint32_t in_flash[8] = {2, 3, 5, 7, 11, 13, 17, 19};
static volatile uint32_t beats;

static void square(void) {
    uint32_t number = multicore_fifo_pop_blocking();
    multicore_fifo_push_blocking(number * number);
}

static void beat(void) {
    multicore_lockout_victim_init();
    for (;;) {
        beats++;
    }
}

static bool is_beating(void) {
    uint32_t before = beats;
    sleep_us(200);
    return beats != before;
}

static bool streams(void) {
    uint32_t copy[count_of(in_flash)];
    dma_channel_config config = dma_channel_get_default_config(0);
    channel_config_set_read_increment(&config, false);
    channel_config_set_write_increment(&config, true);
    channel_config_set_dreq(&config, DREQ_XIP_STREAM);
    xip_ctrl_hw->stream_addr = (uint32_t)in_flash;
    xip_ctrl_hw->stream_ctr = count_of(copy);
    dma_channel_configure(0, &config, copy, (void *)XIP_AUX_BASE, count_of(copy), true);
    dma_channel_wait_for_finish_blocking(0);
    return memcmp(copy, in_flash, sizeof copy) == 0;
}

int main(void) {
    stdio_init_all();
    multicore_launch_core1(square);
    multicore_fifo_push_blocking(12);
    printf("square %lu\n", multicore_fifo_pop_blocking());

    multicore_reset_core1();
    multicore_launch_core1(beat);
    printf("beating %d\n", is_beating());
    multicore_lockout_start_blocking();
    printf("locked out %d\n", !is_beating());
    multicore_lockout_end_blocking();
    printf("beating %d\nstreams %d\n", is_beating(), streams());
    multicore_reset_core1();
}
