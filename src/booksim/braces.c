#include "booksim/braces.h"

#include "core/text.h"

#include <stdio.h>
#include <string.h>

enum { NUMBER_SIZE = 64 };

Excerpt excerpt_of(const char *text)
{
    return (Excerpt){text, (int)strlen(text)};
}

bool excerpt_is(Excerpt excerpt, const char *name)
{
    return name_equals_span(name, excerpt.text, (size_t)excerpt.length);
}

static bool copy_number(Excerpt excerpt, char text[NUMBER_SIZE])
{
    snprintf(text, NUMBER_SIZE, "%.*s", excerpt.length, excerpt.text);
    return excerpt.length < NUMBER_SIZE;
}

bool excerpt_real(Excerpt excerpt, double *value)
{
    char text[NUMBER_SIZE];
    return copy_number(excerpt, text) && parse_real(text, value);
}

bool excerpt_integer(Excerpt excerpt, int64_t *value)
{
    char text[NUMBER_SIZE];
    return copy_number(excerpt, text) && parse_integer(text, value);
}

/* The position of the first `wanted` outside all brackets, or else the length. */
static int find_outside_brackets(Excerpt excerpt, char wanted)
{
    int depth = 0, at = 0;
    for (; at < excerpt.length && (depth > 0 || excerpt.text[at] != wanted); at++) {
        depth += excerpt.text[at] == '{' || excerpt.text[at] == '(';
        depth -= excerpt.text[at] == '}' || excerpt.text[at] == ')';
    }
    return at;
}

Excerpt braces_contents(Excerpt list)
{
    if (list.length < 2 || list.text[0] != '{')
        return list;
    Excerpt inside = {list.text + 1, list.length - 2};
    return find_outside_brackets(inside, '}') == inside.length ? inside : list;
}

bool braces_next(Excerpt *contents, Excerpt *item)
{
    if (contents->length == 0)
        return false;
    *item = (Excerpt){contents->text, find_outside_brackets(*contents, ',')};
    int taken = item->length + (item->length < contents->length);
    *contents = (Excerpt){contents->text + taken, contents->length - taken};
    return true;
}

Excerpt braces_item(Excerpt list, size_t index)
{
    Excerpt contents = braces_contents(list), item = contents;
    while (braces_next(&contents, &item) && index > 0)
        index--;
    return item;
}

size_t braces_length(Excerpt list)
{
    size_t length = 0;
    for (Excerpt contents = braces_contents(list), item; braces_next(&contents, &item);)
        length++;
    return length;
}

Excerpt call_name(Excerpt call)
{
    return (Excerpt){call.text, find_outside_brackets(call, '(')};
}

static Excerpt within_parentheses(Excerpt call)
{
    int start = call_name(call).length + 1;
    if (start >= call.length)
        return (Excerpt){"", 0};
    return (Excerpt){call.text + start, call.length - start - 1};
}

Excerpt call_arguments(Excerpt call)
{
    Excerpt written = within_parentheses(call);
    return braces_contents((Excerpt){written.text, find_outside_brackets(written, ',')});
}

bool call_drops_arguments(Excerpt call)
{
    Excerpt written = within_parentheses(call);
    return find_outside_brackets(written, ',') < written.length;
}
