/* Finds frames in a stream of bytes. It touches no hardware, so the tests also run it on the host.
 */
#ifndef PQ_FRAME_H
#define PQ_FRAME_H

#include "protocol.h"

typedef struct pq_parser pq_parser;

/* The one buffer that all links share. It belongs to the link that last got a good header. */
typedef struct {
    uint8_t *payload;
    size_t room_bytes;
    const pq_parser *owner;
} pq_inbox;

struct pq_parser {
    pq_header header;
    size_t received; /* bytes of the current frame so far */
    uint32_t payload_crc;
};

#define PQ_FRAME_INCOMPLETE (-1)

/* Takes one byte. When it ends a frame, returns PQ_NOT_REFUSED or what is wrong with the frame;
 * the parser's header and the inbox then hold it. Noise between frames is skipped. */
int pq_parse(pq_parser *parser, pq_inbox *inbox, uint8_t byte);

pq_header pq_make_header(enum pq_frame_type type, uint32_t sequence, size_t payload_bytes);

/* CRC-32 as in zlib and Ethernet. */
uint32_t pq_crc32(const void *data, size_t bytes);

#endif
