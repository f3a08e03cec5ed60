/* pqm4's aes.c calls assembly for the Cortex-M4, so PQClean's takes its place. */
#include "common/aes.h"
