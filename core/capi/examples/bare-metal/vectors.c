// What aspects.c needs to start on QEMU's mps2-an386. Newlib does the rest by semihosting.

#include <stdint.h>
#include <stdlib.h>

#define COPROCESSOR_ACCESS (*(volatile uint32_t *)0xE000ED88)
#define TOP_OF_RAM 0x20400000

void _start(void);

static void reset(void) {
    COPROCESSOR_ACCESS |= 0xFu << 20;  // Tagtone's kernels use the FPU.
    __asm__ volatile("dsb; isb");
    _start();
}

// The stack, then reset, the non-maskable interrupt and a hard fault.
__attribute__((section(".vectors"), used)) const struct {
    uintptr_t stack;
    void (*handlers[3])(void);
} vectors = {TOP_OF_RAM, {reset, abort, abort}};
