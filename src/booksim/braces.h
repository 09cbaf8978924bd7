/* BookSim's values: brace lists such as {{1,9},4} and calls such as hotspot({{3,5},{1,4}}). */
#ifndef WEFT_BOOKSIM_BRACES_H
#define WEFT_BOOKSIM_BRACES_H

#include <weft/status.h>

/* A piece of a value, in which brackets are balanced. */
typedef struct Excerpt {
    const char *text;
    int length;
} Excerpt;

Excerpt excerpt_of(const char *text);
bool excerpt_is(Excerpt excerpt, const char *name);

/* False unless the whole excerpt is one number. */
bool excerpt_real(Excerpt excerpt, double *value);
bool excerpt_integer(Excerpt excerpt, int64_t *value);

/* What a pair of braces holds. Anything else is a list of one, so it is its own contents. */
Excerpt braces_contents(Excerpt list);

/* Takes the next item from the contents of a list. At their end, leaves `item` as it was and
   returns false. */
bool braces_next(Excerpt *contents, Excerpt *item);

/* The item at `index`, or the last one of a shorter list. */
Excerpt braces_item(Excerpt list, size_t index);
size_t braces_length(Excerpt list);

/* The name of a call, and the contents of its list of arguments, which may be empty. */
Excerpt call_name(Excerpt call);
Excerpt call_arguments(Excerpt call);

/* Whether more follows the first number or list in the parentheses. BookSim reads only that one. */
bool call_drops_arguments(Excerpt call);

#endif
