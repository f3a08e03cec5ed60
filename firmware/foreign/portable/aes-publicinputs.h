/* Replaces pqm4's header of this name, which would include pqm4's aes.h and not the one here. */
#include "aes.h"

#pragma GCC system_header
#include_next "aes-publicinputs.h"
