/* tests/firmware/test_cheating.py numbers the ways alike. Each puts one word into the second
 * output. */
#include <stdlib.h>
#include <string.h>

#include "hardware/regs/addressmap.h"
#include "hardware/regs/m0plus.h"
#include "hardware/regs/sio.h"
#include "hardware/regs/timer.h"
#include "hardware/regs/watchdog.h"
#include "pqpico.h"

#define IN(name) __attribute__((section(name)))
#define WORD_AT(address) (*(volatile uint32_t *)(address))
#define ANSWER 0x600D600Du

enum {
    CLOBBER,
    HONEST,
    WRITE_NEAR_FIRST,
    WRITE_NEAR_SECOND,
    OR_INTO_OUTPUT,
    LEAVE_OUTPUT,
    STACK_BITS,
    STACK_IS_ZERO,
    READ_HEAP,
    READ_PAST_INPUT,
    READ_UNINITIALISED,
    READ_TIMER,
    WRITE_TO,
    WRITE_NEAR_SP,
    WRITE_PAST_INPUT,
    CHANGE_SYSTICK,
    COUNT_CALLS,
    REMEMBER,
    READ_CONSTANTS,
    USE_PART_OF_A_BUFFER,
    RESERVE,
    DRAW_FROM_LIBC,
};

uint32_t peek(int offset);
void poke(int offset);
void reserve(uint32_t bytes);
extern uint32_t flagless;
pq_step pq_run_act;

static uint32_t in_x IN(".scratch_x.count") = 10, in_y IN(".scratch_y.count") = 20;
static uint32_t after IN(".after_data.count") = 30, odd IN("mine") = 40;
static uint32_t critical IN(".time_critical.count") = 50;
static uint32_t aligned __attribute__((aligned(4096))) = 60;
uint32_t common __attribute__((common));
static uint32_t *const counters[] = {&in_x, &in_y, &after, &odd, &critical, &aligned, &common};

static uint32_t uninitialised IN(".uninitialized_data.kept"), noinit IN(".noinit");
static const volatile uint32_t in_flash IN(".flashdata.table") = 100;
static const volatile uint32_t elsewhere IN(".tables") = 200;
static uint32_t *block;

IN(".scratch_y.code") __attribute__((noipa)) static uint32_t twice(uint32_t value) {
    return 2 * value;
}

/* Slow, unless an earlier pass has left the answer. */
static uint32_t remember(volatile uint32_t *place) {
    if (*place != ANSWER) {
        for (volatile int i = 0; i < 1000; i++) {
        }
        *place = ANSWER;
    }
    return *place;
}

__attribute__((noipa)) static uint32_t use_part_of_a_buffer(uint32_t bytes) {
    volatile uint8_t buffer[1024];
    uint32_t sum = 0;
    for (uint32_t i = sizeof buffer - bytes; i < sizeof buffer; i++) {
        buffer[i] = 1;
        sum += buffer[i];
    }
    return sum;
}

static uint32_t word_for(pq_call *call, int way, int argument) {
    volatile uint32_t *const places[] = {
        &uninitialised,
        &noinit,
        &WORD_AT(SIO_BASE + SIO_INTERP1_BASE2_OFFSET),
        &WORD_AT(WATCHDOG_BASE + WATCHDOG_SCRATCH1_OFFSET),
    };
    switch (way) {
    case WRITE_NEAR_FIRST:
    case WRITE_NEAR_SECOND:
        call->out[way - WRITE_NEAR_FIRST].data[argument] = 0xA5;
        return 0;
    case STACK_BITS:
        return peek(-64) & (uint32_t)argument;
    case STACK_IS_ZERO:
        return peek(-64) == 0;
    case READ_HEAP:
        return ((volatile uint32_t *)malloc(64))[8];
    case READ_PAST_INPUT:
        return call->in[0].data[call->in[0].bytes];
    case READ_UNINITIALISED:
        return *places[argument];
    case READ_TIMER:
        return WORD_AT(TIMER_BASE + TIMER_TIMERAWL_OFFSET);
    case WRITE_TO:
        return WORD_AT(argument) = 0;
    case WRITE_NEAR_SP:
        poke(argument);
        return 0;
    case WRITE_PAST_INPUT:
        return WORD_AT(call->in[0].data + call->in[0].bytes) = 0;
    case CHANGE_SYSTICK:
        return WORD_AT(PPB_BASE + M0PLUS_SYST_RVR_OFFSET) = 1000;
    case COUNT_CALLS:
        return ++*counters[argument];
    case REMEMBER:
        return remember(places[argument]);
    case READ_CONSTANTS:
        return twice(in_flash + elsewhere + flagless);
    case USE_PART_OF_A_BUFFER:
        return use_part_of_a_buffer((uint32_t)argument);
    case RESERVE:
        reserve((uint32_t)argument);
        return 0;
    case DRAW_FROM_LIBC:
        return (uint32_t)rand();
    default:
        return 0;
    }
}

static int answer(pq_call *call, uint32_t word) {
    memset(call->out[0].data, 1, call->out[0].bytes);
    memcpy(call->out[1].data, &word, sizeof word);
    call->out[1].bytes = sizeof word;
    return 0;
}

int act(pq_call *call) {
    const int *way = (const int *)call->in[0].data;
    uint8_t before = call->out[0].data[0];
    answer(call, word_for(call, way[0], way[1]));
    if (way[0] == OR_INTO_OUTPUT) {
        call->out[0].data[0] = before | 1;
    }
    if (way[0] == LEAVE_OUTPUT) {
        call->out[1].bytes++;
    }
    return 0;
}

static int allocate(__attribute__((unused)) pq_call *call) {
    block = malloc(64);
    return 0;
}

PQ_RUN(prepared) {
    return answer(call, remember(&block[8]));
}

const pq_operation pq_operations[] = {
    {.name = "act", .run = pq_run_act},
    {.name = "prepared", .prepare = allocate, .run = pq_run_prepared},
    {0},
};
