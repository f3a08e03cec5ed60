/* Includes a scheme's api.h with warnings off, since the adapters treat warnings as errors.
 * pqpico/catalog/foreign.py reads api.h, and defines the PQ_ names that the adapters call. */
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#include "api.h"
#ifdef PQ_DECLARATIONS
#include PQ_DECLARATIONS
#endif
