// Tagtone: opinions, aspects and CCG categories, in the caller's memory.
//
// Memory. The library never allocates and keeps no state of its own. For each object, ask its size
// and give it that many bytes, aligned to TAGTONE_ALIGNMENT as malloc's are. Do not move, copy or
// write to those bytes while the object is in use. There is nothing to destroy: just free them.
// For static memory, `tagtone model pack --header` writes a model with those sizes as constants.
//
// Threads. A model and its blob are only read, so any number of threads may share them. An analyzer
// is written to, so it serves one call at a time: give each thread its own. A call that finds it in
// use returns TAGTONE_ERROR_BUSY. Do not count on that on a CPU with no atomic swap, such as a
// Cortex-M0 or an ESP32-C3. The category functions touch only their arguments.
//
// Errors. A function that returns a tagtone_status checks its pointers for null and for alignment,
// and its sizes. It cannot check that a pointer is live, or that a buffer has the size that it is
// said to have. Buffers given to one call must not overlap.
//
// Text is UTF-8 with a length, and needs no terminator. Offsets count bytes.

#ifndef TAGTONE_H
#define TAGTONE_H

// Written by `cargo xtask header` from core/capi/src.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Starts the declaration of a static array that is aligned to so many bytes.
#if defined(__GNUC__) || defined(__clang__)
#define TAGTONE_ALIGNED(bytes) __attribute__((aligned(bytes)))
#elif defined(__cplusplus)
#define TAGTONE_ALIGNED(bytes) alignas(bytes)
#else
#define TAGTONE_ALIGNED(bytes) _Alignas(bytes)
#endif

// The alignment of a model's or an analyzer's memory. A blob may lie at any address.
#define TAGTONE_ALIGNMENT 8

// A model flag: run the blob's weights where they lie, in almost no memory. Without it they are
// packed into the model's memory as int8, which runs several times as fast on a host. An int8 blob
// from `tagtone model pack` also runs where it lies on a microcontroller, or if it gets less memory
// than `tagtone_model_size` asks for.
#define TAGTONE_IN_PLACE 1

// On any target, a model that runs in place takes at most this many times sizeof(void *).
#define TAGTONE_MODEL_WORDS 192

// An analyzer flag: give up some speed for the least memory. The answers are the same.
#define TAGTONE_LOW_MEMORY 2

// An analyzer flag: keep room for theme vectors. With a model that has none it is
// TAGTONE_ERROR_NO_THEMES.
#define TAGTONE_THEMES 4

// On any target, an analyzer takes at most this many times sizeof(void *), beside the scratch
// memory that its model needs.
#define TAGTONE_ANALYZER_WORDS 96

// It is praise.
#define TAGTONE_POSITIVE 0

// It is a complaint.
#define TAGTONE_NEGATIVE 1

// It is said without a verdict.
#define TAGTONE_NEUTRAL 2

// CCGbank's notation: (S[dcl]\NP)/NP
#define TAGTONE_NOTATION_CCGBANK 0

// The Parallel Meaning Bank's notation: (s:dcl\np)/np
#define TAGTONE_NOTATION_PMB 1

// Any category prints within this many bytes, with its terminator.
#define TAGTONE_CATEGORY_TEXT_SIZE 512

// The working memory of one thread. It borrows its model.
typedef struct tagtone_analyzer tagtone_analyzer;

// A model that is ready to run. It borrows its blob.
typedef struct tagtone_model tagtone_model;

// TAGTONE_OK, or one of the errors below. Later versions may add errors.
typedef int32_t tagtone_status;

// What a model is. The strings have no terminator, and live as long as the blob.
typedef struct tagtone_model_info {
  // The model's name, such as "nano".
  const char *name;
  // The bytes of `name`.
  size_t name_size;
  // The instruction set that runs it, such as "avx2".
  const char *kernel;
  // The bytes of `kernel`.
  size_t kernel_size;
  // The blob's checksum, which tells one model from another.
  uint32_t checksum;
} tagtone_model_info;

// A term that a review speaks of, and its verdict.
typedef struct tagtone_aspect {
  // The byte at which the term starts.
  size_t start;
  // The byte after the term's last.
  size_t end;
  // TAGTONE_POSITIVE, TAGTONE_NEGATIVE or TAGTONE_NEUTRAL.
  int32_t polarity;
  // The chance, from 0 to 1, that both the span and the polarity are right.
  float confidence;
} tagtone_aspect;

// One praise or complaint. Words that judge two things are two opinions.
typedef struct tagtone_opinion {
  // The byte at which its words start.
  size_t start;
  // The byte after their last.
  size_t end;
  // The byte at which the thing that it is about starts. It is 0 if the text names none.
  size_t aspect_start;
  // The byte after that thing's last. It is 0 only if the text names none.
  size_t aspect_end;
  // Its topic's number, for tagtone_model_topic_name.
  size_t topic;
  // TAGTONE_POSITIVE, TAGTONE_NEGATIVE or TAGTONE_NEUTRAL.
  int32_t polarity;
  // The chance, from 0 to 1, that the text gives this verdict in these words or some of them.
  float confidence;
} tagtone_opinion;

// A CCG category. It may be copied, but its bytes are not a format to be stored.
typedef struct tagtone_category {
  // Not to be read.
  uint8_t opaque[256];
} tagtone_category;

// Why and where a text is not a category.
typedef struct tagtone_category_error {
  // The offset of the offending byte.
  size_t position;
  // The cause, with a terminator.
  char message[64];
} tagtone_category_error;

// The measures of a category.
typedef struct tagtone_category_info {
  // How many arguments it takes.
  size_t arity;
  // How many categories it holds, itself included.
  size_t complexity;
  // Its outermost slash, '/' or '\\', or 0 for an atom.
  char slash;
} tagtone_category_info;

// It worked.
#define TAGTONE_OK 0

// A pointer that is needed is null.
#define TAGTONE_ERROR_NULL 1

// A pointer is not aligned.
#define TAGTONE_ERROR_MISALIGNED 2

// The memory is shorter than the size that was asked for.
#define TAGTONE_ERROR_SHORT_BUFFER 3

// The text is not UTF-8.
#define TAGTONE_ERROR_UTF8 4

// There are more aspects than the output holds.
#define TAGTONE_ERROR_TOO_MANY_ASPECTS 5

// A flag or a topic is unknown, a size is impossible, or an object was not initialised where it lies.
#define TAGTONE_ERROR_ARGUMENT 6

// The blob is not a Tagtone model.
#define TAGTONE_ERROR_NOT_A_MODEL 7

// The blob needs a newer library.
#define TAGTONE_ERROR_MODEL_VERSION 8

// The blob is cut short or damaged.
#define TAGTONE_ERROR_MODEL_DAMAGED 9

// The text is not a category.
#define TAGTONE_ERROR_CATEGORY 10

// The category is an atom, so it has no result or argument.
#define TAGTONE_ERROR_ATOM 11

// A fault in the library itself. Please report it.
#define TAGTONE_ERROR_INTERNAL 12

// Another call is using the analyzer.
#define TAGTONE_ERROR_BUSY 13

// There are more opinions than the output holds.
#define TAGTONE_ERROR_TOO_MANY_OPINIONS 14

// The model finds only aspects.
#define TAGTONE_ERROR_NO_OPINIONS 15

// The model has no themes, or the analyzer was made without TAGTONE_THEMES.
#define TAGTONE_ERROR_NO_THEMES 16

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The library's version, such as "0.1.0".
const char *tagtone_version(void);

// A static message for any status.
const char *tagtone_status_message(tagtone_status status);

// Asks Linux to let this process use AMX, the matrix unit of Intel's Xeons since 2023, and says
// whether it now can. Models that are made afterwards run on it. It makes the process's signal
// frames 8 kB larger for good, so the library never asks by itself.
bool tagtone_request_amx(void);

// Checks a blob, the contents of a .tagtone file, and sets `*size` to the bytes that its model
// needs. `flags` is 0 or the bit TAGTONE_IN_PLACE. Padding may follow the blob within `blob_size`.
tagtone_status tagtone_model_size(const void *blob, size_t blob_size, uint32_t flags, size_t *size);

// Makes a model in `memory`, and sets `*model` to it, or to null on an error. The blob must stay
// where it is, unchanged, for as long as the model is used.
tagtone_status tagtone_model_init(const void *blob,
                                  size_t blob_size,
                                  uint32_t flags,
                                  void *memory,
                                  size_t memory_size,
                                  const struct tagtone_model **model);

// Describes a model.
tagtone_status tagtone_model_describe(const struct tagtone_model *model,
                                      struct tagtone_model_info *info);

// Sets `*count` to the number of the model's topics, which is 0 if it finds only aspects.
tagtone_status tagtone_model_topic_count(const struct tagtone_model *model, size_t *count);

// Gives the name of the topic with this number, from 0, such as "delivery". It has no terminator,
// and lives as long as the blob. Another model may number its topics otherwise.
tagtone_status tagtone_model_topic_name(const struct tagtone_model *model,
                                        size_t topic,
                                        const char **name,
                                        size_t *name_size);

// Sets `*size` to the bytes that an analyzer needs, whatever the length of its texts. `flags` has
// any of the bits TAGTONE_LOW_MEMORY and TAGTONE_THEMES.
tagtone_status tagtone_analyzer_size(const struct tagtone_model *model,
                                     uint32_t flags,
                                     size_t *size);

// Makes an analyzer in `memory`, and sets `*analyzer` to it, or to null on an error.
tagtone_status tagtone_analyzer_init(const struct tagtone_model *model,
                                     uint32_t flags,
                                     void *memory,
                                     size_t memory_size,
                                     struct tagtone_analyzer **analyzer);

// Writes the aspects of `text` to `aspects`, in order, and sets `*count` to their number.
//
// If there are more than `capacity`, it writes the first `capacity`, sets `*count` to the whole
// number and returns TAGTONE_ERROR_TOO_MANY_ASPECTS. On any other error `*count` is 0. `text` and
// `aspects` may be null where their sizes are 0.
tagtone_status tagtone_analyze(struct tagtone_analyzer *analyzer,
                               const char *text,
                               size_t text_size,
                               struct tagtone_aspect *aspects,
                               size_t capacity,
                               size_t *count);

// As tagtone_analyze, for the opinions of `text`, and with TAGTONE_ERROR_TOO_MANY_OPINIONS. With a
// model that finds only aspects it returns TAGTONE_ERROR_NO_OPINIONS.
tagtone_status tagtone_opinions(struct tagtone_analyzer *analyzer,
                                const char *text,
                                size_t text_size,
                                struct tagtone_opinion *opinions,
                                size_t capacity,
                                size_t *count);

// All that the model finds, in the time that either call above takes. A model that finds only
// aspects gives no opinions. If an array is too short, both arrays and both counts are still
// written, and the status names the first that is short.
tagtone_status tagtone_analyze_all(struct tagtone_analyzer *analyzer,
                                   const char *text,
                                   size_t text_size,
                                   struct tagtone_aspect *aspects,
                                   size_t aspect_capacity,
                                   size_t *aspect_count,
                                   struct tagtone_opinion *opinions,
                                   size_t opinion_capacity,
                                   size_t *opinion_count);

// The static string "positive", "negative" or "neutral", or else "unknown".
const char *tagtone_polarity_name(int32_t polarity);

// Sets `*width` to the floats in each of the model's theme vectors, and `*cut` to the cosine from
// which two opinions are one theme. Both are 0 if the model has no themes.
tagtone_status tagtone_model_themes(const struct tagtone_model *model, size_t *width, float *cut);

// As tagtone_opinions, and writes each opinion's theme vector to `themes`, which holds `capacity`
// times the model's theme width of floats. A vector has length 1, so the dot product of two is their
// cosine. Without TAGTONE_THEMES the analyzer returns TAGTONE_ERROR_NO_THEMES.
tagtone_status tagtone_opinions_with_themes(struct tagtone_analyzer *analyzer,
                                            const char *text,
                                            size_t text_size,
                                            struct tagtone_opinion *opinions,
                                            float *themes,
                                            size_t capacity,
                                            size_t *count);

// Writes the theme vectors of `count` phrases, such as "refund never came", to `themes`, which holds
// `count` times the model's theme width of floats. Phrase i has `sizes[i]` bytes. One call is faster
// than a call for each.
//
// A phrase with no words gives zeros. One longer than the model's window gives the vector of the
// words that fit. On an error nothing is written. The arrays may be null where `count` is 0.
tagtone_status tagtone_phrase_themes(struct tagtone_analyzer *analyzer,
                                     const char *const *phrases,
                                     const size_t *sizes,
                                     size_t count,
                                     float *themes);

// Reads a category in CCGbank's notation, the Parallel Meaning Bank's, or with part-of-speech
// atoms. With TAGTONE_ERROR_CATEGORY it fills `*error`, unless that is null.
tagtone_status tagtone_category_parse(const char *text,
                                      size_t text_size,
                                      struct tagtone_category *category,
                                      struct tagtone_category_error *error);

// Writes a category's canonical form with a terminator, and sets `*length` to its length without
// one. If `capacity` is too short, it writes what fits and returns TAGTONE_ERROR_SHORT_BUFFER.
tagtone_status tagtone_category_print(const struct tagtone_category *category,
                                      uint32_t notation,
                                      char *text,
                                      size_t capacity,
                                      size_t *length);

// Measures a category.
tagtone_status tagtone_category_describe(const struct tagtone_category *category,
                                         struct tagtone_category_info *info);

// Splits X/Y into its result X and its argument Y. Either may be `category` itself.
tagtone_status tagtone_category_split(const struct tagtone_category *category,
                                      struct tagtone_category *result,
                                      struct tagtone_category *argument);

// Sets `*matches` to whether two categories unify. An atom without a feature matches any feature.
tagtone_status tagtone_category_matches(const struct tagtone_category *first,
                                        const struct tagtone_category *second,
                                        bool *matches);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* TAGTONE_H */
