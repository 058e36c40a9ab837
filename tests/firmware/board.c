/* Starts a bare Cortex-M under QEMU, and prints the digest, the ticks and the bytes of stack. */
#include <stdio.h>

#include "probe.h"

#define REGISTER(address) (*(volatile uint32_t*)(address))
#define SYSTICK_CONTROL REGISTER(0xE000E010)
#define SYSTICK_RELOAD REGISTER(0xE000E014)
#define SYSTICK_VALUE REGISTER(0xE000E018)
#define COPROCESSOR_ACCESS REGISTER(0xE000ED88)
#define PERIOD 0x1000000U
#define PAINT 0xC5C5C5C5U
#define PAINTED_WORDS 2048

enum { WRITE_TEXT = 0x04, EXIT = 0x18, EXIT_NORMALLY = 0x20026 };

extern uint32_t stack_top;
static volatile uint32_t periods;

static void ask_emulator(uint32_t request, uint32_t argument) {
    __asm volatile("mov r0, %0\n mov r1, %1\n bkpt 0xAB"
                   :
                   : "r"(request), "r"(argument)
                   : "r0", "r1", "memory");
}

static void count_period(void) {
    ++periods;
}

static void fail(void) {
    ask_emulator(EXIT, 1);
}

static uint32_t read_clock(void* context) {
    (void)context;
    return (periods * PERIOD) + ((PERIOD - SYSTICK_VALUE) % PERIOD);
}

__attribute__((noinline)) static void measure(void) {
    char line[40];
    uint32_t ticks = 0;
    uint32_t words = PAINTED_WORDS;
    volatile uint32_t* stack;
    fs_host host = {0};
    host.clock = read_clock;
    host.ticks = &ticks;
    probe_prepare(&host);
    __asm volatile("mov %0, sp" : "=r"(stack));
    for (uint32_t at = 1; at <= PAINTED_WORDS; ++at) {
        *(stack - at) = PAINT;
    }
    if (model_run(&host) != FS_DONE) {
        fail();
    }
    while (*(stack - words) == PAINT) {
        --words;
    }
    (void)snprintf(line, sizeof line, "%lu %lu %lu\n", (unsigned long)probe_digest(&host),
                   (unsigned long)ticks, 4UL * words);
    ask_emulator(WRITE_TEXT, (uint32_t)(uintptr_t)line);
}

void reset(void) {
    COPROCESSOR_ACCESS |= 0xFU << 20;
    SYSTICK_RELOAD = PERIOD - 1;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = 7; /* On, with its interrupt, at the processor's clock. */
    measure();
    ask_emulator(EXIT, EXIT_NORMALLY);
}

typedef struct {
    uint32_t* stack;
    void (*handlers[15])(void);
} vector_table;

__attribute__((section(".vectors"), used)) static const vector_table vectors = {
    &stack_top, {reset, fail, fail, fail, fail, fail, [14] = count_period}};
