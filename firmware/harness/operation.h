/* One call of one operation, from the host's request to its result. */
#ifndef PQ_OPERATION_H
#define PQ_OPERATION_H

#include "frame.h"

/* Whether a request of this length is well formed, and its outputs fit in the result's room. */
enum pq_refusal pq_check_request(const pq_request *request, size_t bytes);

/* Runs a request that has passed the check, and returns the length of what it leaves in the result
 * buffer. Its cycles depend on the image and the request alone: not on the link, and not on any
 * earlier call. */
size_t pq_perform(const pq_request *request, size_t bytes, uint32_t sequence);

#endif
