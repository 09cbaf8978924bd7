#include "formats/shell_command.h"

#include "core/memory_stream.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

static void write_word(const char *word, FILE *stream)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, stream);
        return;
    }
    fputc('\'', stream);
    for (; *word; word++)
        if (*word == '\'')
            fputs("'\\''", stream);
        else
            fputc(*word, stream);
    fputc('\'', stream);
}

void shell_write_flag(const weft_parameter *parameter, const char *value, FILE *stream)
{
    fprintf(stream, " --%s", parameter->name);
    if (parameter->kind == WEFT_FLAG && strcmp(value, "yes") == 0)
        return;
    fputc(parameter->kind == WEFT_FLAG ? '=' : ' ', stream);
    write_word(value, stream);
}

static void write_option(const char *name, const json_t *value, bool repeated, FILE *stream)
{
    char number[REAL_TEXT_SIZE];
    const char *text = json_scalar_text(value, number);
    const weft_option *option = weft_option_find(name);
    /* What no file may set must not reach a command line by way of one. */
    if (!text || !option || option->command_line_only)
        return;
    if (repeated || !option->value.fallback || strcmp(text, option->value.fallback) != 0)
        shell_write_flag(&option->value, text, stream);
}

json_t *shell_command(const char *verb, const json_t *config)
{
    char *text;
    FILE *stream = memory_stream_open(&text);
    if (!stream)
        return NULL;
    fprintf(stream, "weft %s", verb);
    json_t *object = (json_t *)config; /* Jansson's iterators take no const */
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        const json_t *value = json_object_iter_value(at);
        write_option(json_object_iter_key(at), value, false, stream);
        for (size_t i = 0; i < json_array_size(value); i++)
            write_option(json_object_iter_key(at), json_array_get(value, i), true, stream);
    }
    json_t *command = memory_stream_close(stream, &text) ? json_string(text) : NULL;
    free(text);
    return command;
}
