/* The adapters are compiled with warnings as errors, and the scheme's headers need not be fit for
 * that. pqpico/catalog/foreign.py reads api.h, and defines the PQ_ names that they call. */
#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#include "api.h"
