// Prints the aspects of a review: aspects MODEL TEXT

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tagtone.h>

static void check(tagtone_status status) {
    if (status != TAGTONE_OK) {
        fprintf(stderr, "aspects: %s\n", tagtone_status_message(status));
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
        fputs("usage: aspects MODEL TEXT\n", stderr);
        return EXIT_FAILURE;
    }
    size_t blob_size, size;
    void *blob = read_file(argv[1], &blob_size);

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
    size_t count;
    check(tagtone_analyze(analyzer, text, strlen(text), aspects, 64, &count));
    for (size_t i = 0; i < count; i++) {
        const tagtone_aspect *aspect = &aspects[i];
        printf("%.*s: %s\n", (int)(aspect->end - aspect->start), text + aspect->start,
               tagtone_polarity_name(aspect->polarity));
    }

    free(analyzer_memory);
    free(model_memory);
    free(blob);
    return EXIT_SUCCESS;
}
