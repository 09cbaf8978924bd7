#include "formats/result.h"

#include "core/error.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

weft_status result_wrap(json_t *document, weft_result **result, weft_error *error)
{
    *result = document ? malloc(sizeof **result) : NULL;
    if (!*result) {
        json_decref(document);
        return NO_MEMORY(error);
    }
    (*result)->document = document;
    return WEFT_OK;
}

void weft_result_destroy(weft_result *result)
{
    if (result)
        json_decref(result->document);
    free(result);
}

typedef struct Feed {
    Input *input;
    weft_status status;
    weft_error *error;
} Feed;

static size_t feed_parser(void *bytes, size_t size, void *user)
{
    Feed *feed = user;
    size_t got = 0;
    feed->status = input_read_text(feed->input, bytes, size, &got, feed->error);
    return feed->status == WEFT_OK ? got : (size_t)-1;
}

/* When an allocation fails, Jansson reports bad syntax, or drops a byte and goes on. */
json_t *json_parse(json_load_callback_t feed, void *user, size_t flags, json_error_t *problem,
                   bool *lacked_memory)
{
    errno = 0;
    json_t *value = json_load_callback(feed, user, flags, problem);
    *lacked_memory = errno == ENOMEM;
    if (!*lacked_memory)
        return value;
    json_decref(value);
    return NULL;
}

weft_status json_read(Input *input, json_t **document, weft_error *error)
{
    Feed feed = {input, WEFT_OK, error};
    json_error_t problem;
    bool lacked_memory;
    *document = json_parse(feed_parser, &feed, 0, &problem, &lacked_memory);
    if (feed.status != WEFT_OK) {
        json_decref(*document);
        *document = NULL;
        return feed.status;
    }
    if (*document)
        return WEFT_OK;
    if (lacked_memory)
        return NO_MEMORY(error);
    return BAD_INPUT(error, "%s:%d: not valid JSON: %s", input_path(input), problem.line,
                     problem.text);
}

weft_status stream_finish(FILE *stream, weft_error *error)
{
    if (fflush(stream) != 0 || ferror(stream))
        return SYSTEM_ERROR(error, "cannot write the result: %s", strerror(errno));
    return WEFT_OK;
}

weft_status json_write(const json_t *document, FILE *stream, weft_error *error)
{
    bool dumped = json_dumpf(document, stream, JSON_INDENT(1) | JSON_REAL_PRECISION(15)) == 0;
    fputc('\n', stream);
    TRY(stream_finish(stream, error));
    return dumped ? WEFT_OK : NO_MEMORY(error);
}

weft_status weft_result_load(const char *path, weft_result **result, weft_error *error)
{
    Input *input;
    json_t *document = NULL;
    *result = NULL;
    TRY(input_open(path, &input, error));
    weft_status status = json_read(input, &document, error);
    input_close(input);
    TRY(status);
    const char *format = json_string_value(json_object_get(document, "format"));
    if (format && strncmp(format, "weft-", 5) == 0)
        return result_wrap(document, result, error);
    json_decref(document);
    return BAD_INPUT(error, "%s is not a result of weft; write one with --format json", path);
}

json_t *json_at(const json_t *document, const char *path)
{
    for (;;) {
        size_t length = strcspn(path, ".");
        json_t *child = json_is_array(document) ? json_array_get(document, strtoul(path, NULL, 10))
                                                : json_object_getn(document, path, length);
        if (!child || !path[length])
            return child;
        document = child;
        path += length + 1;
    }
}

double json_number_at(const json_t *document, const char *path)
{
    const json_t *value = json_at(document, path);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const char *text_or(const json_t *document, const char *path, const char *fallback)
{
    const char *text = json_string_value(json_at(document, path));
    return text ? text : fallback;
}

json_t *json_measure(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *json_user_text(const char *text)
{
    json_t *string = json_string(text);
    char *copy = string ? NULL : strdup(text);
    if (!copy)
        return string;
    for (char *byte = copy; *byte; byte++)
        if ((unsigned char)*byte >= 0x80)
            *byte = '?';
    string = json_string(copy);
    free(copy);
    return string;
}

double weft_result_number(const weft_result *result, const char *path)
{
    return json_number_at(result->document, path);
}

const char *weft_result_text(const weft_result *result, const char *path)
{
    return text_or(result->document, path, NULL);
}

size_t weft_result_length(const weft_result *result, const char *path)
{
    return json_array_size(json_at(result->document, path));
}
