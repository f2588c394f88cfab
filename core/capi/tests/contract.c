// Holds the library to what its header says: contract MODEL

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tagtone.h>

#define EXPECT(status, call) assert((call) == TAGTONE_##status)

// Long enough that even the stored models, whose weights are random, find two aspects.
static const char REVIEW[] = "The pizza was great, but the staff were rude and the screen is dim. "
                             "Good food, bad service, and a great battery.";

// Two threads share one analyzer until a call has been refused and each has had some answers.
// Every answer must be that of the thread's own text.
static pthread_mutex_t race_lock = PTHREAD_MUTEX_INITIALIZER;
static bool was_refused;

struct rival {
    tagtone_analyzer *analyzer;
    const char *text;
    tagtone_aspect expected[32];
    size_t count;
};

static void *race(void *argument) {
    const struct rival *rival = argument;
    for (int answers = 0; answers < 100000;) {
        tagtone_aspect aspects[32];
        size_t count;
        const tagtone_status status =
            tagtone_analyze(rival->analyzer, rival->text, strlen(rival->text), aspects, 32, &count);
        if (status == TAGTONE_OK) {
            assert(count == rival->count && !memcmp(aspects, rival->expected, count * sizeof *aspects));
            answers++;
        } else {
            assert(status == TAGTONE_ERROR_BUSY && count == 0);
        }
        pthread_mutex_lock(&race_lock);
        was_refused |= status == TAGTONE_ERROR_BUSY;
        const bool is_over = was_refused && answers >= 20;
        pthread_mutex_unlock(&race_lock);
        if (is_over) break;
    }
    return NULL;
}

static void check_sharing(tagtone_analyzer *analyzer) {
    struct rival rivals[2] = {{.analyzer = analyzer, .text = REVIEW},
                              {.analyzer = analyzer, .text = "I love the keyboard."}};
    pthread_t threads[2];
    was_refused = false;
    for (struct rival *rival = rivals; rival < rivals + 2; rival++) {
        EXPECT(OK, tagtone_analyze(analyzer, rival->text, strlen(rival->text), rival->expected, 32,
                                   &rival->count));
    }
    for (int i = 0; i < 2; i++) assert(pthread_create(&threads[i], NULL, race, &rivals[i]) == 0);
    for (int i = 0; i < 2; i++) assert(pthread_join(threads[i], NULL) == 0);
    assert(was_refused);
}

static void check_opinions(const tagtone_model *model, tagtone_analyzer *analyzer) {
    tagtone_opinion opinions[64], others[64];
    tagtone_aspect aspects[32];
    const size_t length = strlen(REVIEW);
    size_t topics, all, count, all_aspects, aspect_count, size;
    const char *name;
    EXPECT(ERROR_NULL, tagtone_model_topic_count(NULL, &topics));
    EXPECT(OK, tagtone_model_topic_count(model, &topics));
    EXPECT(ERROR_ARGUMENT, tagtone_model_topic_name(model, topics, &name, &size));

    EXPECT(OK, tagtone_analyze(analyzer, REVIEW, length, aspects, 32, &all_aspects));
    EXPECT(OK, tagtone_analyze_all(analyzer, REVIEW, length, aspects, 32, &aspect_count, opinions, 64, &all));
    assert(aspect_count == all_aspects);
    EXPECT(ERROR_TOO_MANY_ASPECTS,
           tagtone_analyze_all(analyzer, REVIEW, length, NULL, 0, &aspect_count, others, 64, &count));
    assert(aspect_count == all_aspects && count == all);
    EXPECT(ERROR_NULL, tagtone_analyze_all(analyzer, REVIEW, length, NULL, 1, &aspect_count, others, 64, &count));
    assert(aspect_count == 0 && count == 0);
    EXPECT(ERROR_ARGUMENT, tagtone_analyze_all(analyzer, REVIEW, length, aspects, 32, &count, others, 64, &count));
    if (topics == 0) {
        assert(all == 0);
        EXPECT(ERROR_NO_OPINIONS, tagtone_opinions(analyzer, REVIEW, length, opinions, 64, &count));
        return;
    }

    EXPECT(OK, tagtone_opinions(analyzer, REVIEW, length, others, 64, &count));
    assert(all > 1 && count == all && !memcmp(opinions, others, all * sizeof *opinions));
    tagtone_opinion first;
    EXPECT(ERROR_TOO_MANY_OPINIONS, tagtone_opinions(analyzer, REVIEW, length, &first, 1, &count));
    assert(count == all && !memcmp(&first, opinions, sizeof first));
    EXPECT(ERROR_TOO_MANY_OPINIONS,
           tagtone_analyze_all(analyzer, REVIEW, length, aspects, 32, &aspect_count, &first, 1, &count));
    assert(aspect_count == all_aspects && count == all);
    EXPECT(ERROR_UTF8, tagtone_opinions(analyzer, "caf\xe9", 4, opinions, 64, &count));
    assert(count == 0);
    EXPECT(OK, tagtone_opinions(analyzer, NULL, 0, NULL, 0, &count));
    EXPECT(ERROR_NULL, tagtone_opinions(analyzer, REVIEW, length, opinions, 64, NULL));
    EXPECT(ERROR_NULL, tagtone_model_topic_name(model, 0, NULL, &size));
    EXPECT(OK, tagtone_model_topic_name(model, topics - 1, &name, &size));
    assert(size > 0);
}

static bool is_unit(const float *theme, size_t width) {
    float square = 0;
    for (size_t i = 0; i < width; i++) square += theme[i] * theme[i];
    return square > 0.999f && square < 1.001f;
}

// `plain` was made without TAGTONE_THEMES. Each buffer of floats is exactly as long as it must be.
static void check_themes(const tagtone_model *model, tagtone_analyzer *plain) {
    const char *phrases[] = {"rude staff", NULL, "great pizza", "caf\xe9"};
    const size_t sizes[] = {10, 0, 11, 4}, length = strlen(REVIEW);
    size_t width, size, all, count;
    float cut;
    EXPECT(ERROR_NULL, tagtone_model_themes(model, &width, NULL));
    EXPECT(OK, tagtone_model_themes(model, &width, &cut));
    EXPECT(ERROR_NO_THEMES, tagtone_opinions_with_themes(plain, REVIEW, length, NULL, NULL, 0, &count));
    EXPECT(ERROR_NO_THEMES, tagtone_phrase_themes(plain, NULL, NULL, 0, NULL));
    if (width == 0) {
        assert(cut == 0);
        EXPECT(ERROR_NO_THEMES, tagtone_analyzer_size(model, TAGTONE_THEMES, &size));
        return;
    }

    assert(cut > 0 && cut < 1);
    tagtone_analyzer *analyzer;
    EXPECT(OK, tagtone_analyzer_size(model, TAGTONE_THEMES, &size));
    char *memory = malloc(size);
    EXPECT(OK, tagtone_analyzer_init(model, TAGTONE_THEMES, memory, size, &analyzer));

    tagtone_opinion expected[64], opinions[64];
    EXPECT(OK, tagtone_opinions(plain, REVIEW, length, expected, 64, &all));
    const size_t bytes = width * sizeof(float);
    float *themes = malloc(all * bytes), *one = malloc(bytes), *three = malloc(3 * bytes);
    EXPECT(OK, tagtone_opinions_with_themes(analyzer, REVIEW, length, opinions, themes, all, &count));
    assert(count == all && !memcmp(opinions, expected, all * sizeof *opinions));
    for (size_t i = 0; i < all; i++) assert(is_unit(themes + i * width, width));
    EXPECT(ERROR_TOO_MANY_OPINIONS, tagtone_opinions_with_themes(analyzer, REVIEW, length, opinions, one, 1, &count));
    assert(count == all && !memcmp(one, themes, bytes));
    EXPECT(ERROR_NULL, tagtone_opinions_with_themes(analyzer, REVIEW, length, opinions, NULL, 1, &count));

    EXPECT(OK, tagtone_phrase_themes(analyzer, phrases, sizes, 3, three));
    assert(is_unit(three, width) && memcmp(three, three + 2 * width, bytes));
    for (size_t i = 0; i < width; i++) assert(three[width + i] == 0);
    EXPECT(OK, tagtone_phrase_themes(analyzer, phrases + 2, sizes + 2, 1, one));
    assert(!memcmp(one, three + 2 * width, bytes));
    EXPECT(ERROR_UTF8, tagtone_phrase_themes(analyzer, phrases + 1, sizes + 1, 3, three));
    assert(is_unit(three, width));
    EXPECT(OK, tagtone_phrase_themes(analyzer, NULL, NULL, 0, NULL));
    EXPECT(ERROR_NULL, tagtone_phrase_themes(analyzer, phrases, NULL, 1, one));
    EXPECT(ERROR_NULL, tagtone_phrase_themes(analyzer, phrases + 1, sizes, 1, one));
    EXPECT(ERROR_ARGUMENT, tagtone_phrase_themes(analyzer, phrases, sizes, (size_t)-1, one));
    free(three);
    free(one);
    free(themes);
    free(memory);
}

static void check_analyzer(const tagtone_model *model) {
    size_t size, small, count, all;
    EXPECT(ERROR_NULL, tagtone_analyzer_size(NULL, 0, &size));
    EXPECT(ERROR_ARGUMENT, tagtone_analyzer_size(model, TAGTONE_IN_PLACE, &size));
    EXPECT(OK, tagtone_analyzer_size(model, TAGTONE_LOW_MEMORY, &small));
    EXPECT(OK, tagtone_analyzer_size(model, 0, &size));
    assert(small < size);

    char *memory = malloc(size);
    tagtone_analyzer *analyzer;
    EXPECT(ERROR_SHORT_BUFFER, tagtone_analyzer_init(model, 0, memory, size - 1, &analyzer));
    assert(analyzer == NULL);
    EXPECT(OK, tagtone_analyzer_init(model, 0, memory, size, &analyzer));

    tagtone_aspect aspects[32], first;
    const size_t length = strlen(REVIEW);
    EXPECT(OK, tagtone_analyze(analyzer, REVIEW, length, aspects, 32, &all));
    assert(all > 1 && aspects[all - 1].end <= length);
    EXPECT(ERROR_TOO_MANY_ASPECTS, tagtone_analyze(analyzer, REVIEW, length, &first, 1, &count));
    assert(count == all && first.end == aspects[0].end && first.polarity == aspects[0].polarity);
    EXPECT(ERROR_TOO_MANY_ASPECTS, tagtone_analyze(analyzer, REVIEW, length, NULL, 0, &count));
    EXPECT(ERROR_UTF8, tagtone_analyze(analyzer, "caf\xe9", 4, aspects, 32, &count));
    assert(count == 0);
    EXPECT(OK, tagtone_analyze(analyzer, NULL, 0, NULL, 0, &count));
    EXPECT(ERROR_NULL, tagtone_analyze(NULL, REVIEW, length, aspects, 32, &count));
    EXPECT(ERROR_NULL, tagtone_analyze(analyzer, NULL, 1, aspects, 32, &count));
    EXPECT(ERROR_NULL, tagtone_analyze(analyzer, REVIEW, length, NULL, 1, &count));
    EXPECT(ERROR_NULL, tagtone_analyze(analyzer, REVIEW, length, aspects, 32, NULL));
    EXPECT(ERROR_ARGUMENT, tagtone_analyze(analyzer, REVIEW, (size_t)-1, aspects, 32, &count));

    EXPECT(ERROR_ARGUMENT, tagtone_analyze((void *)model, REVIEW, length, aspects, 32, &count));
    EXPECT(ERROR_ARGUMENT, tagtone_analyzer_size((void *)analyzer, 0, &small));
    check_opinions(model, analyzer);
    check_themes(model, analyzer);
    check_sharing(analyzer);

    void *copy = memcpy(malloc(size), memory, size);
    EXPECT(ERROR_ARGUMENT, tagtone_analyze(copy, REVIEW, length, aspects, 32, &count));
    free(copy);
    free(memory);
}

static void check_model(char *blob, size_t blob_size, bool is_int8, uint32_t flags) {
    size_t size;
    EXPECT(ERROR_NULL, tagtone_model_size(NULL, blob_size, flags, &size));
    EXPECT(ERROR_NULL, tagtone_model_size(blob, blob_size, flags, NULL));
    EXPECT(ERROR_ARGUMENT, tagtone_model_size(blob, blob_size, 64, &size));
    EXPECT(ERROR_NOT_A_MODEL, tagtone_model_size(REVIEW, sizeof REVIEW, flags, &size));
    EXPECT(ERROR_MODEL_DAMAGED, tagtone_model_size(blob, blob_size - 1, flags, &size));
    blob[11]++;
    EXPECT(ERROR_MODEL_VERSION, tagtone_model_size(blob, blob_size, flags, &size));
    blob[11]--;
    EXPECT(OK, tagtone_model_size(blob, blob_size, flags, &size));

    char *memory = malloc(size);
    const tagtone_model *model;
    EXPECT(ERROR_NULL, tagtone_model_init(blob, blob_size, flags, NULL, size, &model));
    EXPECT(ERROR_MISALIGNED, tagtone_model_init(blob, blob_size, flags, memory + 1, size - 1, &model));
    // Programs give an int8 blob no more than it needs in place, which must go on being enough.
    size_t least;
    EXPECT(OK, tagtone_model_size(blob, blob_size, is_int8 ? TAGTONE_IN_PLACE : flags, &least));
    EXPECT(ERROR_SHORT_BUFFER, tagtone_model_init(blob, blob_size, flags, memory, least - 1, &model));
    EXPECT(OK, tagtone_model_init(blob, blob_size, flags, memory, least, &model));
    EXPECT(OK, tagtone_model_init(blob, blob_size, flags, memory, size, &model));

    tagtone_model_info info;
    EXPECT(OK, tagtone_model_describe(model, &info));
    assert(info.name > blob && info.name < blob + blob_size && info.kernel_size > 0);
    check_analyzer(model);
    free(memory);
}

// As in a flash partition, whose unused bytes are erased. There is room for them after `blob`.
static void check_padding(char *blob, size_t blob_size) {
    const size_t partition = blob_size + 4096;
    memset(blob + blob_size, 0xFF, partition - blob_size);
    size_t size;
    EXPECT(OK, tagtone_model_size(blob, blob_size, 0, &size));
    char *memory = malloc(size);
    const tagtone_model *model;
    EXPECT(OK, tagtone_model_init(blob, partition, 0, memory, size, &model));
    check_analyzer(model);
    free(memory);

    blob[blob_size - 1]++;
    EXPECT(ERROR_MODEL_DAMAGED, tagtone_model_size(blob, partition, 0, &size));
    blob[blob_size - 1]--;
    EXPECT(ERROR_NOT_A_MODEL, tagtone_model_size(blob + blob_size, 4096, 0, &size));
}

static tagtone_category parse(const char *text) {
    tagtone_category category;
    EXPECT(OK, tagtone_category_parse(text, strlen(text), &category, NULL));
    return category;
}

static void check_categories(void) {
    tagtone_category verb = parse("S[dcl]\\NP/NP"), object, phrase = parse("s\\np");
    char text[TAGTONE_CATEGORY_TEXT_SIZE];
    size_t length;
    EXPECT(OK, tagtone_category_print(&verb, TAGTONE_NOTATION_PMB, text, sizeof text, &length));
    assert(strcmp(text, "(s:dcl\\np)/np") == 0 && length == 13);
    EXPECT(ERROR_SHORT_BUFFER, tagtone_category_print(&verb, 0, text, 14, &length));
    assert(strcmp(text, "(S[dcl]\\NP)/N") == 0 && length == 14);

    tagtone_category_info info;
    EXPECT(OK, tagtone_category_describe(&verb, &info));
    assert(info.arity == 2 && info.complexity == 5 && info.slash == '/');

    bool matches;
    EXPECT(OK, tagtone_category_matches(&verb, &phrase, &matches));
    assert(!matches);
    EXPECT(OK, tagtone_category_split(&verb, &verb, &object));
    EXPECT(OK, tagtone_category_matches(&verb, &phrase, &matches));
    assert(matches);
    EXPECT(ERROR_ATOM, tagtone_category_split(&object, &verb, &phrase));

    tagtone_category_error error;
    EXPECT(ERROR_CATEGORY, tagtone_category_parse("(S/NP", 5, &verb, &error));
    assert(error.position == 5 && strcmp(error.message, "expected `)`") == 0);
}

int main(int argc, char **argv) {
    static char blob[64 << 20];
    FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
    assert(file);
    const size_t blob_size = fread(blob + 1, 1, sizeof blob - 8192, file);
    fclose(file);

    const bool is_int8 = strstr(argv[1], "int8.tagtone") != NULL;
    check_model(blob + 1, blob_size, is_int8, 0);
    check_model(blob + 1, blob_size, is_int8, TAGTONE_IN_PLACE);
    check_padding(blob + 1, blob_size);
    check_categories();
    for (tagtone_status status = TAGTONE_OK; status <= TAGTONE_ERROR_NO_THEMES; status++) {
        assert(strcmp(tagtone_status_message(status), tagtone_status_message(-1)) != 0);
    }
    return EXIT_SUCCESS;
}
