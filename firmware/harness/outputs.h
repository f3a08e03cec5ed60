/* The result buffer while a call runs: the outputs, and a known byte (the fence) elsewhere. */
#ifndef PQ_OUTPUTS_H
#define PQ_OUTPUTS_H

#include <stdbool.h>

#include "protocol.h"

/* Whether the buffer has room for the outputs that the request asks for. */
bool pq_outputs_fit(const pq_request *request);

/* Fills the outputs with one byte and the fence with another, and gives the outputs to the call. */
void pq_outputs_lay_out(const pq_request *request, pq_call *call, uint8_t fill, uint8_t fence);

/* Faults if the fence has been written. Otherwise completes the result with the outputs' lengths,
 * puts it and the outputs end to end in the buffer, and returns their length. */
size_t pq_outputs_gather(const pq_request *request, const pq_call *call, uint8_t fence,
                         pq_result *result);

#endif
