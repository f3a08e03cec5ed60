/* What an adapter needs to put a scheme into an image. See docs/schemes.md. */
#ifndef PQPICO_H
#define PQPICO_H

#include <stddef.h>
#include <stdint.h>

#define PQ_MAX_FIELDS 4

typedef struct {
    const uint8_t *data;
    size_t bytes;
} pq_input;

typedef struct {
    uint8_t *data;
    size_t bytes; /* The buffer's size. An operation whose output is shorter lowers it. */
} pq_output;

/* The fields of one call, word-aligned, in the order that `pqpico list` shows. Coins are not
 * among them: they come from pq_randombytes. */
typedef struct {
    pq_input in[PQ_MAX_FIELDS];
    pq_output out[PQ_MAX_FIELDS];
} pq_call;

/* Returns 0 for success. Any other value is the call's status, such as "rejected". */
typedef int pq_step(pq_call *call);

/* Only `run` is timed. `prepare` and `finish` may be NULL; they are for moving keys into and
 * out of a library's own types. Before each call the scheme's globals are as they were at boot
 * and the heap is empty, so nothing needs to be freed. */
typedef struct {
    const char *name;
    pq_step *prepare;
    pq_step *run;
    pq_step *finish;
} pq_operation;

/* The adapter's table, which ends with an entry whose name is NULL. */
extern const pq_operation pq_operations[];

/* Defines an operation's timed step. The simulator finds it by this name. */
#define PQ_RUN(name)                                                                               \
    pq_step pq_run_##name;                                                                         \
    __attribute__((used, noinline)) int pq_run_##name(pq_call *call)

/* Gives the call's coins, in order. Asking for more than the host sent is a fault, unless the
 * family gives the operation a generator. */
int pq_randombytes(uint8_t *output, size_t bytes);

#define PQ_PASTE_(a, b) a##b
#define PQ_PASTE(a, b) PQ_PASTE_(a, b)

#endif
