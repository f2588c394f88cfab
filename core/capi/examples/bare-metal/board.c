// What a chip's own SDK would give: a start, a console and an end, here through semihosting.

#include "board.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { WRITE_CHARACTER = 0x03, EXIT = 0x18, FINISHED = 0x20026, FAILED = 0x20023 };

extern char stack_top[], data_in_flash[], data_start[], data_end[], bss_start[], bss_end[];

int main(void);

static void semihost(uintptr_t operation, uintptr_t argument) {
    register uintptr_t r0 __asm__("r0") = operation, r1 __asm__("r1") = argument;
    __asm__ volatile("bkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
}

void board_write(const char *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) semihost(WRITE_CHARACTER, (uintptr_t)&bytes[i]);
}

// The one function that Tagtone needs. Newlib's own would bring in malloc.
void abort(void) {
    for (;;) semihost(EXIT, FAILED);
}

void reset(void) {
#ifdef __ARM_FP
    // Tagtone's kernels use the FPU, which starts switched off.
    *(volatile uint32_t *)0xE000ED88 |= 0xFu << 20;
    __asm__ volatile("dsb; isb");
#endif
    memcpy(data_start, data_in_flash, (size_t)(data_end - data_start));
    memset(bss_start, 0, (size_t)(bss_end - bss_start));
    semihost(EXIT, main() == 0 ? FINISHED : FAILED);
}

// The stack, then reset, the non-maskable interrupt and a hard fault.
__attribute__((section(".vectors"), used)) static const struct {
    char *stack;
    void (*handlers[3])(void);
} vectors = {stack_top, {reset, abort, abort}};
