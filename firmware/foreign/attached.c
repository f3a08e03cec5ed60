/* The adapter for a scheme that has only crypto_sign and crypto_sign_open.
 *
 * The signed message is on the heap, and is put together and taken apart outside the timed step.
 * The signature may come before the message or after it. */
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "signature.h"

#define REJECTED (-1)
#define MESSAGE_NOT_FOUND (-2)

static uint8_t *signed_message, *opened;
static PQ_LENGTH signed_bytes, opened_bytes;

static int make_room(pq_call *call) {
    signed_message = malloc(BYTES(MSG) + call->out[0].bytes);
    return 0;
}

PQ_RUN(sign) {
    return PQ_SIGN(signed_message, &signed_bytes, DATA(MSG), BYTES(MSG), CONTEXT_AND_KEY);
}

static int detach(pq_call *call) {
    size_t bytes = signed_bytes - BYTES(MSG);
    if (bytes > call->out[0].bytes) {
        return MESSAGE_NOT_FOUND;
    }
    bool is_first = memcmp(signed_message + bytes, DATA(MSG), BYTES(MSG)) == 0;
    if (!is_first && memcmp(signed_message, DATA(MSG), BYTES(MSG)) != 0) {
        return MESSAGE_NOT_FOUND;
    }
    memcpy(call->out[0].data, signed_message + (is_first ? 0 : BYTES(MSG)), bytes);
    call->out[0].bytes = bytes;
    return 0;
}

static void join(const pq_input *first, const pq_input *second) {
    memcpy(signed_message, first->data, first->bytes);
    memcpy(signed_message + first->bytes, second->data, second->bytes);
}

static int open_message(pq_call *call) {
    return PQ_VERIFY(opened, &opened_bytes, signed_message, signed_bytes, CONTEXT_AND_KEY);
}

static int check_opened(pq_call *call) {
    return opened_bytes == BYTES(MSG) && memcmp(opened, DATA(MSG), BYTES(MSG)) == 0 ? 0 : REJECTED;
}

/* api.h does not say whether the signature comes first, so this tries the commoner order first. */
static int attach(pq_call *call) {
    signed_bytes = BYTES(SIG) + BYTES(MSG);
    signed_message = malloc(signed_bytes);
    opened = malloc(signed_bytes); /* NIST's API lets the scheme use this much */
    join(&call->in[SIG], &call->in[MSG]);
    if (open_message(call) != 0 || check_opened(call) != 0) {
        join(&call->in[MSG], &call->in[SIG]);
    }
    memset(opened, 0, signed_bytes);
    opened_bytes = 0;
    return 0;
}

PQ_RUN(verify) {
    return open_message(call);
}

const pq_operation pq_operations[] = {
    {.name = "keygen", .run = pq_run_keygen},
    {.name = "sign", .prepare = make_room, .run = pq_run_sign, .finish = detach},
    {.name = "verify", .prepare = attach, .run = pq_run_verify, .finish = check_opened},
    {0},
};
