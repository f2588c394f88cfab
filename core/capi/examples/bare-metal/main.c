// Prints the aspects of a review, with the model in flash and no heap.

#include <stdlib.h>
#include <string.h>

#include <tagtone.h>

#include "board.h"
#include "nano.h"  // From `tagtone model pack nano --header -o nano.h`.

static const char REVIEW[] = "The pizza was great but the service was awful.";

TAGTONE_ALIGNED(TAGTONE_ALIGNMENT) static unsigned char model_memory[NANO_MODEL_SIZE];
TAGTONE_ALIGNED(TAGTONE_ALIGNMENT) static unsigned char analyzer_memory[NANO_LOW_MEMORY_ANALYZER_SIZE];

static void print(const char *text) {
    board_write(text, strlen(text));
}

static void check(tagtone_status status) {
    if (status != TAGTONE_OK) {
        print(tagtone_status_message(status));
        abort();
    }
}

int main(void) {
    const tagtone_model *model;
    check(tagtone_model_init(nano_blob, sizeof nano_blob, TAGTONE_IN_PLACE, model_memory,
                             sizeof model_memory, &model));

    tagtone_analyzer *analyzer;
    check(tagtone_analyzer_init(model, TAGTONE_LOW_MEMORY, analyzer_memory, sizeof analyzer_memory,
                                &analyzer));

    tagtone_aspect aspects[8];
    size_t count;
    check(tagtone_analyze(analyzer, REVIEW, strlen(REVIEW), aspects, 8, &count));
    for (const tagtone_aspect *aspect = aspects; aspect < aspects + count; aspect++) {
        board_write(REVIEW + aspect->start, aspect->end - aspect->start);
        print(": ");
        print(tagtone_polarity_name(aspect->polarity));
        print("\n");
    }
    return 0;
}
