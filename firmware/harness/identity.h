/* Which chip this is, and which image it is really running. */
#ifndef PQ_IDENTITY_H
#define PQ_IDENTITY_H

#include "protocol.h"

void pq_identify(pq_identity *identity);

#endif
