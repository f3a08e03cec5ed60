/* Bytes to and from the host, over UART0 or USB CDC. */
#ifndef PQ_LINK_H
#define PQ_LINK_H

#include <stddef.h>
#include <stdint.h>

typedef enum { PQ_UART, PQ_USB, PQ_LINKS } pq_link;

void pq_link_init(void);

/* Returns how many bytes were waiting, which may be none. */
size_t pq_link_read(pq_link link, uint8_t *buffer, size_t room_bytes);

void pq_link_write(pq_link link, const void *data, size_t bytes);

/* Waits until the host has what was written. Do this before masking interrupts: TinyUSB needs one
 * to start each packet after the first. The UART empties by itself. */
void pq_link_drain(pq_link link);

/* Sleeps until an interrupt, unless either link has bytes waiting. */
void pq_link_idle(void);

#endif
