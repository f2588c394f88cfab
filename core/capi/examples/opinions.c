// Prints the aspects and the opinions of a review: opinions MODEL TEXT

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tagtone.h>

static void check(tagtone_status status) {
    if (status != TAGTONE_OK) {
        fprintf(stderr, "opinions: %s\n", tagtone_status_message(status));
        exit(EXIT_FAILURE);
    }
}

static void *read_file(const char *path, size_t *size) {
    FILE *file = fopen(path, "rb");
    long length = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    void *bytes = length < 0 ? NULL : malloc((size_t)length);
    *size = (size_t)length;
    if (!bytes || fseek(file, 0, SEEK_SET) != 0 || fread(bytes, 1, *size, file) != *size) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return bytes;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("usage: opinions MODEL TEXT\n", stderr);
        return EXIT_FAILURE;
    }
    size_t blob_size, size;
    void *blob = read_file(argv[1], &blob_size);

    tagtone_request_amx();

    // If malloc fails, the library reports the null pointer.
    const tagtone_model *model;
    check(tagtone_model_size(blob, blob_size, 0, &size));
    void *model_memory = malloc(size);
    check(tagtone_model_init(blob, blob_size, 0, model_memory, size, &model));

    tagtone_analyzer *analyzer;
    check(tagtone_analyzer_size(model, TAGTONE_LOW_MEMORY, &size));
    void *analyzer_memory = malloc(size);
    check(tagtone_analyzer_init(model, TAGTONE_LOW_MEMORY, analyzer_memory, size, &analyzer));

    const char *text = argv[2];
    tagtone_aspect aspects[64];
    tagtone_opinion opinions[64];
    size_t aspect_count, opinion_count;
    check(tagtone_analyze_all(analyzer, text, strlen(text), aspects, 64, &aspect_count, opinions, 64,
                              &opinion_count));
    for (const tagtone_aspect *aspect = aspects; aspect < aspects + aspect_count; aspect++) {
        printf("%.*s: %s\n", (int)(aspect->end - aspect->start), text + aspect->start,
               tagtone_polarity_name(aspect->polarity));
    }
    for (const tagtone_opinion *opinion = opinions; opinion < opinions + opinion_count; opinion++) {
        const char *topic;
        check(tagtone_model_topic_name(model, opinion->topic, &topic, &size));
        printf("[%.*s] %.*s", (int)size, topic, (int)(opinion->end - opinion->start),
               text + opinion->start);
        if (opinion->aspect_end != 0) {
            printf(" (%.*s)", (int)(opinion->aspect_end - opinion->aspect_start),
                   text + opinion->aspect_start);
        }
        printf(": %s\n", tagtone_polarity_name(opinion->polarity));
    }

    free(analyzer_memory);
    free(model_memory);
    free(blob);
    return EXIT_SUCCESS;
}
