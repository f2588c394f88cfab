// Prints the aspects and the opinions of a review, with the model in flash and no heap.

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

static void print_part(size_t start, size_t end) {
    board_write(REVIEW + start, end - start);
}

static void print_polarity(int32_t polarity) {
    print(": ");
    print(tagtone_polarity_name(polarity));
    print("\n");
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
    tagtone_opinion opinions[16];
    size_t aspect_count, opinion_count;
    check(tagtone_analyze_all(analyzer, REVIEW, strlen(REVIEW), aspects, 8, &aspect_count, opinions,
                              16, &opinion_count));
    for (const tagtone_aspect *aspect = aspects; aspect < aspects + aspect_count; aspect++) {
        print_part(aspect->start, aspect->end);
        print_polarity(aspect->polarity);
    }
    for (const tagtone_opinion *opinion = opinions; opinion < opinions + opinion_count; opinion++) {
        const char *topic;
        size_t topic_size;
        check(tagtone_model_topic_name(model, opinion->topic, &topic, &topic_size));
        print("[");
        board_write(topic, topic_size);
        print("] ");
        print_part(opinion->start, opinion->end);
        if (opinion->aspect_end != 0) {
            print(" (");
            print_part(opinion->aspect_start, opinion->aspect_end);
            print(")");
        }
        print_polarity(opinion->polarity);
    }
    return 0;
}
