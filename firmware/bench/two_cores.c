/* For `make bench`: both cores make an ML-DSA-65 key at once, from the same code in flash. */
#include "m0plus/ml_dsa.h"
#include "pqpico.h"

/* SIO's mailbox (RP2040 datasheet 2.3.1.4). */
#define FIFO_ST (*(volatile uint32_t *)0xd0000050)
#define FIFO_WR (*(volatile uint32_t *)0xd0000054)
#define FIFO_RD (*(volatile uint32_t *)0xd0000058)
#define FIFO_HAS_DATA 1u
#define FRCE_OFF (*(volatile uint32_t *)0x40010004) /* datasheet 2.13.5 */
#define PROC1 (1u << 16)
#define VTOR (*(volatile uint32_t *)0xe000ed08)

#define STACK_WORDS 4096

static _Alignas(8) uint32_t core_1_stack[STACK_WORDS];
static uint8_t secret_keys[2][M0PLUS_ML_DSA_65_SK_BYTES];
static pq_call *shared_call;

static void send(uint32_t word) {
    __asm__ volatile("" ::: "memory");
    FIFO_WR = word;
    __asm__ volatile("sev");
}

static uint32_t receive(void) {
    while (!(FIFO_ST & FIFO_HAS_DATA)) {
        __asm__ volatile("wfe" ::: "memory");
    }
    return FIFO_RD;
}

static int make_key(size_t core) {
    return m0plus_ml_dsa_65_keygen(shared_call->out[core].data, secret_keys[core],
                                   shared_call->in[core].data);
}

static void on_core_1(void) {
    send((uint32_t)make_key(1));
    for (;;) {
        __asm__ volatile("wfi");
    }
}

static void reset_core_1(void) {
    FRCE_OFF = PROC1;
    while (FIFO_ST & FIFO_HAS_DATA) {
        (void)FIFO_RD;
    }
    FRCE_OFF = 0;
}

PQ_RUN(keygen) {
    /* Datasheet 2.8.2: core 1 says that it waits in the boot ROM, and echoes each of these. */
    const uintptr_t launch[] = {1, VTOR, (uintptr_t)(core_1_stack + STACK_WORDS),
                                (uintptr_t)on_core_1};
    shared_call = call;
    reset_core_1();
    receive();
    for (size_t index = 0; index < sizeof launch / sizeof *launch; index++) {
        send(launch[index]);
        receive();
    }
    int status = make_key(0);
    return status | (int)receive();
}

const pq_operation pq_operations[] = {{.name = "keygen", .run = pq_run_keygen}, {0}};
