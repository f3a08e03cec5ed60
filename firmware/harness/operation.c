#include "operation.h"

#include <string.h>

#include "fault.h"
#include "generator.h"
#include "hardware/regs/addressmap.h"
#include "hardware/sync.h"
#include "memory.h"
#include "stopwatch.h"

/* Each output is followed by padding up to a word, and by one more word, that must not change. */
#define FENCE 0xA5
#define FENCE_BYTES 4

static pq_input coins_left;
static bool has_generator;

static size_t padded(size_t bytes) {
    return (bytes + 3) & ~3u;
}

static bool is_in_flash(const pq_request *request, int field) {
    return request->flags & (uint32_t)PQ_FIRST_IN_FLASH << field;
}

__attribute__((noinline)) static int overdraw(uint8_t *output, size_t bytes, uint32_t caller) {
    if (!has_generator) {
        pq_fault(PQ_OUT_OF_COINS, caller);
    }
    size_t coins = coins_left.bytes;
    pq_randombytes(output, coins);
    pq_generate(output + coins, bytes - coins);
    return 0;
}

int pq_randombytes(uint8_t *output, size_t bytes) {
    if (bytes > coins_left.bytes) {
        return overdraw(output, bytes, PQ_CALLER);
    }
    memcpy(output, coins_left.data, bytes);
    coins_left.data += bytes;
    coins_left.bytes -= bytes;
    return 0;
}

/* The names under which PQClean and the NIST submissions ask for it. A scheme may have its own. */
__attribute__((weak, alias("pq_randombytes"))) int PQCLEAN_randombytes(uint8_t *, size_t);
__attribute__((weak, alias("pq_randombytes"))) int randombytes(uint8_t *, size_t);

static const pq_operation *find_operation(const pq_request *request) {
    for (const pq_operation *operation = pq_operations; operation->name; operation++) {
        if (strncmp(operation->name, request->operation, sizeof request->operation) == 0) {
            return operation;
        }
    }
    return NULL;
}

enum pq_refusal pq_check_request(const pq_request *request, size_t bytes,
                                 size_t result_room_bytes) {
    if (bytes < sizeof *request) {
        return PQ_MALFORMED_CALL;
    }
    /* In 64 bits, so that no length can wrap a sum. */
    uint64_t request_bytes = sizeof *request + ((request->coin_bytes + 3ull) & ~3ull);
    uint64_t result_bytes = sizeof(pq_result);
    uint64_t flash_bytes = PQ_FLASH_INPUTS_OFFSET;
    for (int i = 0; i < PQ_MAX_FIELDS; i++) {
        *(is_in_flash(request, i) ? &flash_bytes : &request_bytes) +=
            (request->input_bytes[i] + 3ull) & ~3ull;
        result_bytes += ((request->output_bytes[i] + 3ull) & ~3ull) + FENCE_BYTES;
    }
    if (request_bytes != bytes || result_bytes > result_room_bytes ||
        flash_bytes > PICO_FLASH_SIZE_BYTES) {
        return PQ_MALFORMED_CALL;
    }
    return find_operation(request) ? PQ_NOT_REFUSED : PQ_UNKNOWN_OPERATION;
}

/* Clears the outputs too, so that a warm-up's answer cannot pass for the timed call's. */
static void lay_out(const pq_request *request, pq_result *result, pq_call *call) {
    coins_left = (pq_input){request->data, request->coin_bytes};
    has_generator = request->flags & PQ_GENERATOR;
    pq_seed_generator(coins_left);
    const uint8_t *in_sram = request->data + padded(request->coin_bytes);
    const uint8_t *in_flash = (const uint8_t *)XIP_BASE + PQ_FLASH_INPUTS_OFFSET;
    uint8_t *output = result->data;
    for (int i = 0; i < PQ_MAX_FIELDS; i++) {
        const uint8_t **input = is_in_flash(request, i) ? &in_flash : &in_sram;
        call->in[i] = (pq_input){*input, request->input_bytes[i]};
        *input += padded(request->input_bytes[i]);

        size_t room = request->output_bytes[i];
        call->out[i] = (pq_output){output, room};
        memset(output, FENCE, padded(room) + FENCE_BYTES);
        memset(output, 0, room);
        output += padded(room) + FENCE_BYTES;
    }
}

/* Checks the fences and closes the gaps between the outputs. Returns where they end. */
static uint8_t *gather_outputs(const pq_request *request, const pq_call *call, pq_result *result) {
    uint8_t *end = result->data;
    for (int i = 0; i < PQ_MAX_FIELDS; i++) {
        size_t room = request->output_bytes[i];
        bool overran = call->out[i].bytes > room;
        for (size_t j = room; j < padded(room) + FENCE_BYTES; j++) {
            overran |= call->out[i].data[j] != FENCE;
        }
        if (overran) {
            pq_fault(PQ_OUTPUT_OVERRUN, 0);
        }
        result->output_bytes[i] = result->status == 0 ? call->out[i].bytes : 0;
        memmove(end, call->out[i].data, result->output_bytes[i]);
        end += result->output_bytes[i];
    }
    return end;
}

/* One whole call, from a clean slate to a result. A warm-up is the same but for the trigger pin. */
static size_t run_pass(const pq_request *request, size_t bytes, pq_result *result, bool trigger) {
    const pq_operation *operation = find_operation(request);
    uint32_t request_crc = pq_crc32(request, bytes);
    pq_call call;

    *result = (pq_result){0};
    lay_out(request, result, &call);
    pq_memory_reset();
    result->status = pq_step_untimed(operation->prepare, &call);
    if (result->status == 0) {
        pq_memory_paint();
        result->status = pq_step_timed(operation->run, &call, !(request->flags & PQ_WARM), trigger,
                                       &result->readings);
        result->stack_bytes = pq_stack_used_bytes();
        result->heap_bytes = pq_heap_used_bytes();
    }
    if (result->status == 0) {
        result->status = pq_step_untimed(operation->finish, &call);
    }

    if (pq_crc32(request, bytes) != request_crc) {
        pq_fault(PQ_INPUT_MODIFIED, 0);
    }
    result->coins_used = request->coin_bytes - coins_left.bytes;
    return (size_t)(gather_outputs(request, &call, result) - (uint8_t *)result);
}

size_t pq_perform(const pq_request *request, size_t bytes, uint32_t sequence, pq_result *result) {
    uint32_t interrupts = save_and_disable_interrupts();
    pq_flush_flash_cache(); /* so that nothing that came before shows in the cycles */
    if (request->flags & PQ_WARM) {
        pq_fault_arm(sequence, request->deadline_us);
        run_pass(request, bytes, result, false);
    }
    pq_fault_arm(sequence, request->deadline_us);
    size_t result_bytes = run_pass(request, bytes, result, true);
    pq_fault_disarm();
    restore_interrupts(interrupts);
    return result_bytes;
}
