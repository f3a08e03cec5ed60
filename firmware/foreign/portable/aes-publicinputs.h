/* pqm4's own header would find the aes.h beside it first. */
#include "aes.h"

#pragma GCC system_header
#include_next "aes-publicinputs.h"
