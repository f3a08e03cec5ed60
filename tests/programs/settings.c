/* Peripheral settings as SDK programs make them. The last one is not modelled. */
#include <stdio.h>

#include "hardware/clocks.h"
#include "hardware/structs/io_qspi.h"
#include "hardware/sync.h"
#include "hardware/vreg.h"
#include "pico/stdlib.h"
#include "pico/unique_id.h"

#define SELECT_PIN 1

static void time_frames(const char *name, uint data_bits, uart_parity_t parity, uint stop_bits) {
    static const uint8_t text[100];
    uart_init(uart1, 100000);
    uart_set_format(uart1, data_bits, stop_bits, parity);
    uint32_t start_us = time_us_32();
    uart_write_blocking(uart1, text, sizeof text);
    uart_tx_wait_blocking(uart1);
    printf("%s %.1f ms\n", name, (time_us_32() - start_us) / 1000.0);
}

/* The button pulls the flash chip's select line low, so flash is out of reach while it is read. */
static bool __no_inline_not_in_flash_func(bootsel_is_pressed)(void) {
    uint32_t interrupts = save_and_disable_interrupts();
    io_rw_32 *control = &io_qspi_hw->io[SELECT_PIN].ctrl;
    hw_set_bits(control, GPIO_OVERRIDE_LOW << IO_QSPI_GPIO_QSPI_SS_CTRL_OEOVER_LSB);
    bool pressed = !(sio_hw->gpio_hi_in & 1u << SELECT_PIN);
    hw_clear_bits(control, IO_QSPI_GPIO_QSPI_SS_CTRL_OEOVER_BITS);
    restore_interrupts(interrupts);
    return pressed;
}

int main(void) {
    vreg_set_voltage(VREG_VOLTAGE_1_20);
    set_sys_clock_48mhz();
    clock_stop(clk_adc);
    stdio_init_all();
    time_frames("8E2", 8, UART_PARITY_EVEN, 2);
    time_frames("5N1", 5, UART_PARITY_NONE, 1);

    gpio_init_mask(7u << 10);
    gpio_set_dir_out_masked(7u << 10);
    gpio_set_mask(6u << 10);
    gpio_set_outover(10, GPIO_OVERRIDE_INVERT);
    gpio_set_inover(11, GPIO_OVERRIDE_INVERT);
    gpio_set_input_enabled(12, false);
    printf("pins %d %d %d\n", gpio_get(10), gpio_get(11), gpio_get(12));
    clock_gpio_init(21, CLOCKS_CLK_GPOUT0_CTRL_AUXSRC_VALUE_CLK_SYS, 10);

    printf("bootsel %d\n", bootsel_is_pressed());
    char id[2 * PICO_UNIQUE_BOARD_ID_SIZE_BYTES + 1];
    pico_get_unique_board_id_string(id, sizeof id);
    printf("id %s\n", id);

    hw_set_bits(&uart_get_hw(uart1)->cr, UART_UARTCR_SIREN_BITS);
}
