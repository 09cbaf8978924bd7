#include "formats/result.h"

#include "core/error.h"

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
