#include "booksim/braces.h"

#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum { NUMBER_SIZE = 64 };

Span span_of(const char *text)
{
    return (Span){text, (int)strlen(text)};
}

bool span_is(Span span, const char *name)
{
    return name_equals_span(name, span.text, (size_t)span.length);
}

static bool copy_number(Span span, char text[NUMBER_SIZE])
{
    snprintf(text, NUMBER_SIZE, "%.*s", span.length, span.text);
    return span.length < NUMBER_SIZE;
}

bool span_real(Span span, double *value)
{
    char text[NUMBER_SIZE];
    return copy_number(span, text) && parse_real(text, value);
}

bool span_integer(Span span, int64_t *value)
{
    char text[NUMBER_SIZE];
    return copy_number(span, text) && parse_integer(text, value);
}

/* The position of the first `wanted` outside all brackets, or else the length. */
static int find_outside_brackets(Span span, char wanted)
{
    int depth = 0, at = 0;
    for (; at < span.length && (depth > 0 || span.text[at] != wanted); at++) {
        depth += span.text[at] == '{' || span.text[at] == '(';
        depth -= span.text[at] == '}' || span.text[at] == ')';
    }
    return at;
}

Span braces_contents(Span list)
{
    if (list.length < 2 || list.text[0] != '{')
        return list;
    Span inside = {list.text + 1, list.length - 2};
    return find_outside_brackets(inside, '}') == inside.length ? inside : list;
}

bool braces_next(Span *contents, Span *item)
{
    if (contents->length == 0)
        return false;
    *item = (Span){contents->text, find_outside_brackets(*contents, ',')};
    int taken = item->length + (item->length < contents->length);
    *contents = (Span){contents->text + taken, contents->length - taken};
    return true;
}

Span braces_item(Span list, size_t index)
{
    Span contents = braces_contents(list), item = contents;
    while (braces_next(&contents, &item) && index > 0)
        index--;
    return item;
}

size_t braces_length(Span list)
{
    size_t length = 0;
    for (Span contents = braces_contents(list), item; braces_next(&contents, &item);)
        length++;
    return length;
}

Span call_name(Span call)
{
    return (Span){call.text, find_outside_brackets(call, '(')};
}

Span call_arguments(Span call)
{
    int start = call_name(call).length + 1;
    if (start >= call.length)
        return (Span){"", 0};
    return braces_contents((Span){call.text + start, call.length - start - 1});
}
