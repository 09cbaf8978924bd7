/* Names, numbers and paths as users type them. */
#ifndef WEFT_CORE_TEXT_H
#define WEFT_CORE_TEXT_H

#include <weft/status.h>

/* Cuts white space from both ends, in place. */
char *text_trim(char *text);

/* Appends to the string in `buffer`, cutting it short if need be. */
void text_append(char *buffer, size_t size, const char *format, ...) WEFT_PRINTF(3, 4);

/* Compares in any letter case, with '_' and ' ' for '-'. */
bool names_equal(const char *a, const char *b);
bool name_equals_span(const char *name, const char *span, size_t length);

/* The position of `name` in a list separated by '|', or -1. */
int name_position(const char *list, const char *name);

/* Finds the valid name that a mistyped one most likely meant. Start with {.typed = ...}. */
typedef struct Suggestion {
    const char *typed;
    const char *nearest; /* NULL while nothing is close */
    size_t distance;
    char text[128];
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *valid);

/* "; did you mean 'x'?", or "" if nothing was close. */
const char *suggestion_text(Suggestion *suggestion);

/* The whole text must be one finite decimal number, in any locale. An integer may be written as
   3.0 or 1e6. */
bool parse_real(const char *text, double *value);
bool parse_integer(const char *text, int64_t *value);

/* The shortest text that parse_real reads back as `value`. */
enum { REAL_TEXT_SIZE = 32 };
const char *format_real(double value, char text[REAL_TEXT_SIZE]);

/* `path` made absolute against the folder `base`, or the working folder if that is NULL, and
   the absolute folder that holds a file. The caller frees both; NULL if memory runs out. */
char *path_resolve(const char *base, const char *path);
char *path_folder(const char *path);

#endif
