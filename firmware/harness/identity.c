#include "identity.h"

#include <string.h>

#include "hardware/clocks.h"
#include "hardware/flash.h"
#include "hardware/structs/sysinfo.h"
#include "hardware/sync.h"
#include "hardware/timer.h"
#include "pico/unique_id.h"
#include "sha256.h"

#define READ_JEDEC_ID 0x9F
#define COUNTER_INTERVAL 10 /* 2^10 microseconds, which is good to 2 kHz (datasheet 2.15.4) */
#define COUNTER_PATIENCE_US 10000

extern const uint8_t __flash_binary_start[], __flash_binary_end[];

/* Like the SDK's frequency_count_khz, but it gives up where there is no counter. */
static uint32_t count_clock_khz(void) {
    fc_hw_t *counter = &clocks_hw->fc0;
    counter->ref_khz = clock_get_hz(clk_ref) / 1000;
    counter->interval = COUNTER_INTERVAL;
    counter->min_khz = 0;
    counter->max_khz = CLOCKS_FC0_MAX_KHZ_BITS;
    counter->src = CLOCKS_FC0_SRC_VALUE_CLK_SYS;

    uint32_t start_us = time_us_32();
    while (time_us_32() - start_us < COUNTER_PATIENCE_US) {
        uint32_t state = CLOCKS_FC0_STATUS_DONE_BITS | CLOCKS_FC0_STATUS_RUNNING_BITS;
        if ((counter->status & state) == CLOCKS_FC0_STATUS_DONE_BITS) {
            return counter->result >> CLOCKS_FC0_RESULT_KHZ_LSB;
        }
    }
    return 0;
}

static uint32_t read_flash_jedec_id(void) {
    uint8_t bytes[4] = {READ_JEDEC_ID};
    uint32_t interrupts =
        save_and_disable_interrupts(); /* no handler can run from flash meanwhile */
    flash_do_cmd(bytes, bytes, sizeof bytes);
    restore_interrupts(interrupts);
    return (uint32_t)(bytes[1] << 16 | bytes[2] << 8 | bytes[3]);
}

void pq_identify(pq_identity *identity) {
    identity->chip_id = sysinfo_hw->chip_id;
    identity->rom_version = rp2040_rom_version();
    identity->flash_jedec_id = read_flash_jedec_id();
    identity->counted_clock_khz = count_clock_khz();

    pico_unique_board_id_t serial;
    pico_get_unique_board_id(&serial);
    memcpy(identity->serial, serial.id, sizeof identity->serial);

    identity->image_bytes = (uintptr_t)__flash_binary_end - (uintptr_t)__flash_binary_start;
    pq_sha256(identity->image_sha256, __flash_binary_start, identity->image_bytes);
}
