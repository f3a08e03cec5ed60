/* A boot loader. It rewrites some code in flash, resets its core, and then starts an application.
 */
#include <stdio.h>

#include "hardware/flash.h"
#include "hardware/structs/scb.h"
#include "pico/stdlib.h"

#define CODE_OFFSET 0x80000
#define APPLICATION_VECTORS (XIP_BASE + 0x40100)
#define MOVS_R0 0x2000
#define BX_LR 0x4770
#define AIRCR_KEY 0x05fa

/* Programs a function that returns a byte, and calls it often enough to have it translated. */
static int program_and_call(uint8_t value) {
    uint16_t page[FLASH_PAGE_SIZE / 2] = {MOVS_R0 | value, BX_LR};
    flash_range_program(CODE_OFFSET, (const uint8_t *)page, sizeof page);
    int result = 0;
    for (int call = 0; call < 5000; call++) {
        result = ((int (*)(void))(XIP_BASE + CODE_OFFSET + 1))();
    }
    return result;
}

int main(void) {
    stdio_init_all();
    if (*(const uint16_t *)(XIP_BASE + CODE_OFFSET) == 0xffff) {
        printf("programmed %x\n", program_and_call(0x3c));
        printf("programmed over %x\n", program_and_call(0xf0));
        uint32_t start_us = time_us_32();
        flash_range_erase(CODE_OFFSET, FLASH_SECTOR_SIZE);
        printf("erased in %lu ms\n", (time_us_32() - start_us) / 1000);
        printf("programmed %x\n", program_and_call(0xf0));
        uart_default_tx_wait_blocking();
        scb_hw->aircr = AIRCR_KEY << M0PLUS_AIRCR_VECTKEY_LSB | M0PLUS_AIRCR_SYSRESETREQ_BITS;
    }
    puts("starting");
    uart_default_tx_wait_blocking();
    const uint32_t *vectors = (const uint32_t *)APPLICATION_VECTORS;
    scb_hw->vtor = APPLICATION_VECTORS;
    __asm volatile("msr msp, %0\n bx %1" : : "r"(vectors[0]), "r"(vectors[1]));
}
