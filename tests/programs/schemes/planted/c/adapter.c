#include "planted.h"
#include "pqpico.h"

#define STEP(function)                                                                             \
    PQ_RUN(function) {                                                                             \
        *(uint32_t *)call->out[0].data = function(call->in[0].data, call->in[1].data);             \
        return 0;                                                                                  \
    }

STEP(early_exit)
STEP(whole_compare)
STEP(flash_table)
STEP(sram_table)
STEP(table_scan)
STEP(divide)
STEP(rom_helper)
STEP(thrash)

const pq_operation pq_operations[] = {
    {.name = "early_exit", .run = pq_run_early_exit},
    {.name = "whole_compare", .run = pq_run_whole_compare},
    {.name = "flash_table", .run = pq_run_flash_table},
    {.name = "sram_table", .run = pq_run_sram_table},
    {.name = "table_scan", .run = pq_run_table_scan},
    {.name = "divide", .run = pq_run_divide},
    {.name = "rom_helper", .run = pq_run_rom_helper},
    {.name = "thrash", .run = pq_run_thrash},
    {0},
};
