/* The adapter for a scheme that has only crypto_sign and crypto_sign_open.
 *
 * The signed message is put together and taken apart outside the timed step. The signature may come
 * before the message, after it, or around it at PQ_MESSAGE_AT. pqpico/protocol/attached.py makes
 * the room that this needs. */
#include <stdbool.h>
#include <string.h>

#include "signature.h"

#define REJECTED (-1)
#define MESSAGE_NOT_FOUND (-199) /* as in attached.py */

/* How much of the signature comes before the message, unless all of it does. */
#ifndef PQ_MESSAGE_AT
#define PQ_MESSAGE_AT 0
#endif

__attribute__((unused)) static size_t message_offset(size_t signature_bytes) {
    size_t stated = PQ_MESSAGE_AT;
    return stated < signature_bytes ? stated : signature_bytes;
}

__attribute__((unused)) static PQ_LENGTH signed_bytes;

#ifndef PQ_WITHOUT_SIGN
/* The output has room for the message too. */
PQ_RUN(sign) {
    return PQ_SIGN(call->out[0].data, &signed_bytes, DATA(MSG), BYTES(MSG), CONTEXT_AND_KEY);
}

static int detach(pq_call *call) {
    uint8_t *output = call->out[0].data;
    if (signed_bytes < BYTES(MSG) || signed_bytes > call->out[0].bytes) {
        return MESSAGE_NOT_FOUND;
    }
    size_t bytes = signed_bytes - BYTES(MSG);
    if (PQ_MESSAGE_AT || memcmp(output + bytes, DATA(MSG), BYTES(MSG)) != 0) {
        uint8_t *message = output + message_offset(bytes);
        if (memcmp(message, DATA(MSG), BYTES(MSG)) != 0) {
            return MESSAGE_NOT_FOUND;
        }
        memmove(message, message + BYTES(MSG), bytes - message_offset(bytes));
    }
    call->out[0].bytes = bytes;
    return 0;
}
#endif

#ifndef PQ_WITHOUT_VERIFY
static uint8_t *signed_message, *opened;
static PQ_LENGTH opened_bytes;

/* NIST's API lets the scheme use as much of `opened` as the signed message has. An image that only
 * verifies is short of SRAM, so there the excess runs on into the signed message. */
#ifdef PQ_WITHOUT_SIGN
#define OPENED_ROOM BYTES(MSG)
#else
#define OPENED_ROOM signed_bytes
#endif

void *_sbrk(int bytes);

static int open_message(pq_call *call) {
    return PQ_VERIFY(opened, &opened_bytes, signed_message, signed_bytes, CONTEXT_AND_KEY);
}

static int check_opened(pq_call *call) {
    return opened_bytes == BYTES(MSG) && memcmp(opened, DATA(MSG), BYTES(MSG)) == 0 ? 0 : REJECTED;
}

static void join(pq_call *call, size_t message_at) {
    memset(opened, 0, OPENED_ROOM);
    opened_bytes = 0;
    memcpy(signed_message, DATA(SIG), message_at);
    memcpy(signed_message + message_at, DATA(MSG), BYTES(MSG));
    memcpy(signed_message + message_at + BYTES(MSG), DATA(SIG) + message_at,
           BYTES(SIG) - message_at);
}

/* api.h does not say whether the signature comes first, so this tries the commoner order first.
 * It does without malloc, so that a scheme with no heap of its own is seen to have none. */
static int attach(pq_call *call) {
    signed_bytes = BYTES(SIG) + BYTES(MSG);
    size_t room = (OPENED_ROOM + 7) & ~7u;
    opened = _sbrk((int)(room + ((signed_bytes + 7) & ~7u)));
    signed_message = opened + room;
    bool is_message_last = false;
    if (!PQ_MESSAGE_AT) {
        join(call, BYTES(SIG));
        is_message_last = open_message(call) == 0 && check_opened(call) == 0;
    }
    join(call, is_message_last ? BYTES(SIG) : message_offset(BYTES(SIG)));
    return 0;
}

PQ_RUN(verify) {
    return open_message(call);
}
#endif

const pq_operation pq_operations[] = {
#ifndef PQ_WITHOUT_KEYGEN
    {.name = "keygen", .run = pq_run_keygen},
#endif
#ifndef PQ_WITHOUT_SIGN
    {.name = "sign", .run = pq_run_sign, .finish = detach},
#endif
#ifndef PQ_WITHOUT_VERIFY
    {.name = "verify", .prepare = attach, .run = pq_run_verify, .finish = check_opened},
#endif
    {0},
};
