#include "formats/json_cursor.h"

#include "core/error.h"
#include "formats/json.h"

#include <stdio.h>

enum { LONGEST_VALUE = 64 << 20 };

weft_status json_cursor_open(JsonCursor *cursor, const char *path, weft_error *error)
{
    *cursor = (JsonCursor){.line = 1, .error = error};
    return input_open(path, &cursor->input, error);
}

void json_cursor_close(JsonCursor *cursor)
{
    input_close(cursor->input);
}

weft_status json_cursor_blame(const JsonCursor *cursor, weft_status status)
{
    if (status == WEFT_BAD_INPUT)
        weft_error_prefix(cursor->error, "%s:%zu", input_path(cursor->input), cursor->line);
    return status;
}

#define MALFORMED(cursor, ...)                                                                     \
    ((cursor)->status != WEFT_OK                                                                   \
         ? (cursor)->status                                                                        \
         : json_cursor_blame(cursor, BAD_INPUT((cursor)->error, __VA_ARGS__)))

static int take_byte(JsonCursor *cursor)
{
    if (cursor->next == cursor->filled && cursor->status == WEFT_OK) {
        cursor->next = 0;
        cursor->status = input_read_text(cursor->input, cursor->block, sizeof cursor->block,
                                         &cursor->filled, cursor->error);
    }
    if (cursor->status != WEFT_OK || cursor->filled == 0)
        return EOF;
    cursor->line += cursor->block[cursor->next] == '\n';
    return (unsigned char)cursor->block[cursor->next++];
}

static void return_byte(JsonCursor *cursor)
{
    cursor->line -= cursor->block[--cursor->next] == '\n';
}

/* The next byte that is not white space, which stays unread. */
static int peek(JsonCursor *cursor)
{
    int byte;
    do
        byte = take_byte(cursor);
    while (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
    if (byte != EOF)
        return_byte(cursor);
    return byte;
}

static bool take_mark(JsonCursor *cursor, char mark)
{
    return peek(cursor) == mark && take_byte(cursor) == mark;
}

static weft_status expect_mark(JsonCursor *cursor, char mark)
{
    if (take_mark(cursor, mark))
        return WEFT_OK;
    if (peek(cursor) == EOF)
        return MALFORMED(cursor, "not valid JSON: the file ends too early");
    return MALFORMED(cursor, "not valid JSON: '%c' expected", mark);
}

/* A byte at a time, since Jansson keeps whatever it is given. */
static size_t feed_one_byte(void *bytes, size_t size, void *user)
{
    (void)size;
    JsonCursor *cursor = user;
    int byte = cursor->value_bytes < LONGEST_VALUE ? take_byte(cursor) : EOF;
    if (byte == EOF)
        return 0;
    cursor->value_bytes++;
    *(char *)bytes = (char)byte;
    return 1;
}

/* Jansson reads the character that ends a number or a word, even one that is broken or cut short.
   False unless that was a single byte, as all of JSON's marks are. */
static bool return_surplus(JsonCursor *cursor, size_t bytes)
{
    if (bytes > 1 || bytes > cursor->next)
        return false;
    if (bytes == 1)
        return_byte(cursor);
    return true;
}

weft_status json_cursor_value(JsonCursor *cursor, json_t **value)
{
    json_error_t problem;
    bool lacked_memory;
    cursor->value_bytes = 0;
    *value = json_parse(feed_one_byte, cursor, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &problem,
                        &lacked_memory);
    if (*value && return_surplus(cursor, cursor->value_bytes - (size_t)problem.position))
        return WEFT_OK;
    if (*value) {
        json_decref(*value);
        *value = NULL;
        return MALFORMED(cursor, "not valid JSON: a stray character follows a value");
    }
    if (lacked_memory)
        return NO_MEMORY(cursor->error);
    if (cursor->value_bytes == LONGEST_VALUE)
        return MALFORMED(cursor, "one value is longer than %d MiB", LONGEST_VALUE >> 20);
    return MALFORMED(cursor, "not valid JSON: %s", problem.text);
}

weft_status json_cursor_list(JsonCursor *cursor, const char *what, weft_status (*item)(void *user),
                             void *user)
{
    if (!take_mark(cursor, '['))
        return MALFORMED(cursor, "%s must be a JSON list, which starts with '['", what);
    for (bool first = true; !take_mark(cursor, ']'); first = false) {
        if (!first)
            TRY(expect_mark(cursor, ','));
        TRY(item(user));
    }
    return WEFT_OK;
}

weft_status json_cursor_object(JsonCursor *cursor, const char *what,
                               weft_status (*member)(void *user, const char *key), void *user)
{
    if (!take_mark(cursor, '{'))
        return MALFORMED(cursor, "%s must be a JSON object, which starts with '{'", what);
    for (bool first = true; !take_mark(cursor, '}'); first = false) {
        json_t *key;
        if (!first)
            TRY(expect_mark(cursor, ','));
        TRY(json_cursor_value(cursor, &key));
        weft_status status = json_is_string(key)
                                 ? expect_mark(cursor, ':')
                                 : MALFORMED(cursor, "not valid JSON: a key must be in quotes");
        if (status == WEFT_OK)
            status = member(user, json_string_value(key));
        json_decref(key);
        TRY(status);
    }
    return WEFT_OK;
}

weft_status json_cursor_finish(JsonCursor *cursor)
{
    return peek(cursor) == EOF ? cursor->status
                               : MALFORMED(cursor, "not valid JSON: text follows its end");
}
