/* pico_stdio would translate line ends and merge the two links, so this uses the drivers directly.
 */
#include "link.h"

#include "hardware/gpio.h"
#include "hardware/irq.h"
#include "hardware/sync.h"
#include "hardware/timer.h"
#include "hardware/uart.h"
#include "pico/stdio/driver.h"
#include "pico/stdio_usb.h"
#include "tusb.h"

#include "device/usbd_pvt.h"

#define UART_BAUD 921600
#define UART_TX_PIN 0
#define UART_RX_PIN 1

#define USB_CDC_IN 0x82 /* as in the SDK's stdio_usb_descriptors.c */
#define USB_PATIENCE_US 100000

/* The indices are bytes, so they wrap with the ring. */
static volatile uint8_t ring[256];
static volatile uint8_t ring_head, ring_tail;

static void on_uart_interrupt(void) {
    while (uart_is_readable(uart0)) {
        if ((uint8_t)(ring_head + 1) == ring_tail) {
            irq_set_enabled(UART0_IRQ, false); /* until pq_link_read has made room */
            return;
        }
        ring[ring_head++] = (uint8_t)uart_get_hw(uart0)->dr;
    }
}

void pq_link_init(void) {
    gpio_pull_up(UART_RX_PIN); /* otherwise a floating pin reads as noise */
    gpio_set_function(UART_TX_PIN, GPIO_FUNC_UART);
    gpio_set_function(UART_RX_PIN, GPIO_FUNC_UART);
    uart_init(uart0, UART_BAUD);
    irq_set_exclusive_handler(UART0_IRQ, on_uart_interrupt);
    uart_set_irqs_enabled(uart0, true, false);
    irq_set_enabled(UART0_IRQ, true);

    stdio_usb_init();
    stdio_set_driver_enabled(&stdio_usb, false); /* a scheme's printf must not reach the link */
}

size_t pq_link_read(pq_link link, uint8_t *buffer, size_t room_bytes) {
    if (link == PQ_USB) {
        int bytes = stdio_usb.in_chars((char *)buffer, (int)room_bytes);
        return bytes > 0 ? (size_t)bytes : 0;
    }
    size_t bytes = 0;
    while (bytes < room_bytes && ring_tail != ring_head) {
        buffer[bytes++] = ring[ring_tail];
        ring_tail++;
    }
    irq_set_enabled(UART0_IRQ, true);
    return bytes;
}

/* Sleeps until the transmit FIFO has drained to its trigger level. */
static void await_uart_room(void) {
    uint32_t interrupts = save_and_disable_interrupts();
    hw_set_bits(&uart_get_hw(uart0)->imsc, UART_UARTIMSC_TXIM_BITS);
    irq_set_enabled(UART0_IRQ, true);
    if (!uart_is_writable(uart0)) {
        __wfi();
    }
    hw_clear_bits(&uart_get_hw(uart0)->imsc, UART_UARTIMSC_TXIM_BITS);
    restore_interrupts(interrupts);
}

void pq_link_write(pq_link link, const void *data, size_t bytes) {
    if (link == PQ_USB) {
        stdio_usb.out_chars(data, (int)bytes);
        return;
    }
    for (size_t i = 0; i < bytes; i++) {
        while (!uart_is_writable(uart0)) {
            await_uart_room();
        }
        uart_get_hw(uart0)->dr = ((const uint8_t *)data)[i];
    }
}

void pq_link_drain(pq_link link) {
    uint32_t start_us = time_us_32();
    while (link == PQ_USB && time_us_32() - start_us < USB_PATIENCE_US &&
           (tud_cdc_write_available() < CFG_TUD_CDC_TX_BUFSIZE || usbd_edpt_busy(0, USB_CDC_IN))) {
        stdio_usb.out_flush();
    }
}

void pq_link_idle(void) {
    /* WFI wakes on a pending interrupt even while they are masked, so no byte can slip between
     * the check and the sleep. */
    uint32_t interrupts = save_and_disable_interrupts();
    if (ring_tail == ring_head && !(stdio_usb_connected() && tud_cdc_available())) {
        __wfi();
    }
    restore_interrupts(interrupts);
}
