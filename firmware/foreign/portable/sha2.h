/* pqm4's sha2.c calls assembly for the Cortex-M4, so PQClean's takes its place. */
#include "common/sha2.h"
