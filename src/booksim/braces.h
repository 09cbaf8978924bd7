/* BookSim's values: brace lists such as {{1,9},4} and calls such as hotspot({{3,5},{1,4}}). */
#ifndef WEFT_BOOKSIM_BRACES_H
#define WEFT_BOOKSIM_BRACES_H

#include <weft/status.h>

/* A piece of a value, in which brackets are balanced. */
typedef struct Span {
    const char *text;
    int length;
} Span;

Span span_of(const char *text);
bool span_is(Span span, const char *name);

/* False unless the whole span is one number. */
bool span_real(Span span, double *value);
bool span_integer(Span span, int64_t *value);

/* What a pair of braces holds. Anything else is a list of one, so it is its own contents. */
Span braces_contents(Span list);

/* Takes the next item from the contents of a list. At their end, leaves `item` as it was and
   returns false. */
bool braces_next(Span *contents, Span *item);

/* The item at `index`, or the last one of a shorter list. */
Span braces_item(Span list, size_t index);
size_t braces_length(Span list);

/* The name of a call, and the contents of its list of arguments, which may be empty. */
Span call_name(Span call);
Span call_arguments(Span call);

#endif
