// Holds the constants of `tagtone model pack --header` to what the library asks for on this target.
// It prints nothing, so that it runs on bare metal too.

#include "nano.h"

// Enough, and over by little: the room that the library keeps for its own objects, and the offsets
// that are shorter on a 32-bit target.
static bool fits(size_t constant, size_t needed, size_t words) {
    return needed <= constant && constant - needed <= words * sizeof(void *) + needed / 50;
}

int main(void) {
    TAGTONE_ALIGNED(TAGTONE_ALIGNMENT) static unsigned char memory[NANO_MODEL_SIZE];
    const tagtone_model *model;
    size_t size, fast, small;
    const bool holds =
        tagtone_model_size(nano_blob, sizeof nano_blob, TAGTONE_IN_PLACE, &size) == TAGTONE_OK &&
        tagtone_model_init(nano_blob, sizeof nano_blob, 0, memory, sizeof memory, &model) ==
            TAGTONE_OK &&
        tagtone_model_init(nano_blob, sizeof nano_blob, TAGTONE_IN_PLACE, memory, sizeof memory,
                           &model) == TAGTONE_OK &&
        tagtone_analyzer_size(model, 0, &fast) == TAGTONE_OK &&
        tagtone_analyzer_size(model, TAGTONE_LOW_MEMORY, &small) == TAGTONE_OK &&
        fits(NANO_MODEL_SIZE, size, TAGTONE_MODEL_WORDS) &&
        fits(NANO_ANALYZER_SIZE, fast, TAGTONE_ANALYZER_WORDS) &&
        fits(NANO_LOW_MEMORY_ANALYZER_SIZE, small, TAGTONE_ANALYZER_WORDS);
    // The compiler would otherwise take the array's stated alignment on trust.
    const volatile uintptr_t address = (uintptr_t)nano_blob;
    return holds && address % 64 == 0 ? 0 : 1;
}
