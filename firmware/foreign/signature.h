/* What the two adapters for a folder crypto_sign/NAME/IMPL share. */
#include "pqpico.h"
#include "quiet_api.h"

/* The index of each input in a call. */
enum { KEY, MSG, CTX, SIG };

#define DATA(input) ((void *)call->in[input].data)
#define BYTES(input) (call->in[input].bytes)

#if PQ_TAKES_CONTEXT
#define CONTEXT_AND_KEY DATA(CTX), BYTES(CTX), DATA(KEY)
#else
#define CONTEXT_AND_KEY DATA(KEY)
#endif

PQ_RUN(keygen) {
    return PQ_KEYPAIR(call->out[0].data, call->out[1].data);
}
