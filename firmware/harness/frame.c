#include "frame.h"

#include <stdbool.h>
#include <string.h>

#define CRC_POLYNOMIAL 0xEDB88320u
#define CRC_BIT(c) ((c) >> 1 ^ (CRC_POLYNOMIAL & (0u - ((c) & 1))))
#define CRC_NIBBLE(n) CRC_BIT(CRC_BIT(CRC_BIT(CRC_BIT(n))))
#define CRC_FOUR(n) CRC_NIBBLE(n), CRC_NIBBLE(n + 1), CRC_NIBBLE(n + 2), CRC_NIBBLE(n + 3)

uint32_t pq_crc32(const void *data, size_t bytes) {
    /* Volatile, to keep it in SRAM. In flash, a request's bytes would decide which parts of the
     * table were cached, so even a different deadline could change the cycles of the call. */
    static volatile uint32_t table[16] = {CRC_FOUR(0u), CRC_FOUR(4u), CRC_FOUR(8u), CRC_FOUR(12u)};
    uint32_t crc = 0xFFFFFFFF;
    for (size_t i = 0; i < bytes; i++) {
        crc ^= ((const uint8_t *)data)[i];
        crc = crc >> 4 ^ table[crc & 15];
        crc = crc >> 4 ^ table[crc & 15];
    }
    return ~crc;
}

pq_header pq_make_header(enum pq_frame_type type, uint32_t sequence, size_t payload_bytes) {
    pq_header header = {PQ_MAGIC, PQ_PROTOCOL_VERSION, type, sequence, payload_bytes, 0};
    header.crc = pq_crc32(&header, offsetof(pq_header, crc));
    return header;
}

static int end_frame(pq_parser *parser, enum pq_refusal verdict) {
    parser->received = 0;
    return verdict;
}

/* Slides a window over the stream until it holds a header with a good checksum. */
static int parse_header(pq_parser *parser, pq_inbox *inbox, uint8_t byte) {
    pq_header *header = &parser->header;
    ((uint8_t *)header)[parser->received++] = byte;
    if (parser->received < sizeof *header) {
        return PQ_FRAME_INCOMPLETE;
    }
    if (header->magic != PQ_MAGIC || header->crc != pq_crc32(header, offsetof(pq_header, crc))) {
        memmove(header, (uint8_t *)header + 1, --parser->received);
        return PQ_FRAME_INCOMPLETE;
    }
    if (header->version != PQ_PROTOCOL_VERSION) {
        return end_frame(parser, PQ_OTHER_VERSION);
    }
    if (header->payload_bytes > inbox->room_bytes) {
        return end_frame(parser, PQ_FRAME_TOO_LONG);
    }
    inbox->owner = parser;
    return PQ_FRAME_INCOMPLETE;
}

int pq_parse(pq_parser *parser, pq_inbox *inbox, uint8_t byte) {
    if (parser->received >= sizeof parser->header && inbox->owner != parser) {
        parser->received = 0;
    }
    if (parser->received < sizeof parser->header) {
        return parse_header(parser, inbox, byte);
    }

    size_t index = parser->received++ - sizeof parser->header;
    size_t payload_bytes = parser->header.payload_bytes;
    if (index < payload_bytes) {
        inbox->payload[index] = byte;
        return PQ_FRAME_INCOMPLETE;
    }
    parser->payload_crc = parser->payload_crc >> 8 | (uint32_t)byte << 24;
    if (index < payload_bytes + sizeof parser->payload_crc - 1) {
        return PQ_FRAME_INCOMPLETE;
    }
    bool intact = parser->payload_crc == pq_crc32(inbox->payload, payload_bytes);
    return end_frame(parser, intact ? PQ_NOT_REFUSED : PQ_DAMAGED_FRAME);
}
