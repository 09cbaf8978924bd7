/* Reads `key = value;` statements. Beyond BookSim's own grammar it takes what its forks and their
   users write: other comments, quotes, [sections], spaces in lists and no semicolons. */
#include "booksim/config.h"
#include "core/array.h"
#include "core/error.h"
#include "formats/input.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_CONFIG = 1 << 20, DEEPEST_NESTING = 16, KEY_SIZE = 128 };

static const char spaces[] = " \t\f\v\r\n";
static const char key_letters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

typedef struct Scanner {
    const char *at;
    char *file; /* NULL in a command-line argument */
    size_t line;
    char *value; /* has room for the whole text */
    size_t statements;
} Scanner;

static weft_status complain(const Scanner *scanner, size_t line, const char *key,
                            const char *problem, weft_error *error)
{
    if (scanner->file)
        return BAD_INPUT(error, "%s:%zu: '%.60s': %s", scanner->file, line, key, problem);
    return BAD_INPUT(error, "'%.60s': %s", key, problem);
}

static void skip(Scanner *scanner, size_t count)
{
    for (; count > 0; count--)
        scanner->line += *scanner->at++ == '\n';
}

static size_t comment_length(const char *text)
{
    if (text[0] == '#' || strncmp(text, "//", 2) == 0)
        return strcspn(text, "\n");
    const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
    return end ? (size_t)(end + 2 - text) : 0;
}

static void skip_blanks(Scanner *scanner)
{
    for (size_t length; (length = strspn(scanner->at, spaces) + comment_length(scanner->at));)
        skip(scanner, length);
}

/* As in BookSim, the slashes of `network_file = nets//ring;` start no comment. */
static bool ends_word(const Scanner *scanner)
{
    const char *at = scanner->at;
    if (!scanner->file)
        return *at == ';';
    return *at == ';' || strchr(spaces, *at) ||
           (comment_length(at) > 0 && at[strcspn(at, "; \t\n=")] != ';');
}

static const char *scan_quoted(Scanner *scanner)
{
    const char stops[] = {*scanner->at, '\n', '\0'};
    size_t length = strcspn(scanner->at + 1, stops);
    if (scanner->at[1 + length] != stops[0])
        return "its quotes are not closed";
    memcpy(scanner->value, scanner->at + 1, length);
    scanner->value[length] = '\0';
    skip(scanner, length + 2);
    return NULL;
}

/* Inside brackets, blanks may stand anywhere but within an item. */
static const char *scan_word(Scanner *scanner)
{
    char closers[DEEPEST_NESTING], *end = scanner->value;
    size_t depth = 0;
    while (*scanner->at && *scanner->at != ';' && (depth > 0 || !ends_word(scanner))) {
        char letter = *end++ = *scanner->at;
        skip(scanner, 1);
        if (strchr("{(", letter) && depth == DEEPEST_NESTING)
            return "its brackets are nested too deeply; the limit is 16";
        if (strchr("{(", letter))
            closers[depth++] = letter == '{' ? '}' : ')';
        if (strchr("})", letter) && (depth == 0 || closers[--depth] != letter))
            return "its brackets do not match";
        const char *before = scanner->at;
        if (depth > 0)
            skip_blanks(scanner);
        if (scanner->at != before && !strchr("{(,", letter) && !strchr("}),;", *scanner->at))
            return "a comma or a closing bracket is missing";
    }
    *end = '\0';
    return depth > 0 ? "a closing bracket is missing" : NULL;
}

static bool is_quoted(const char *text)
{
    return *text == '"' || *text == '\'';
}

/* Returns what is wrong with the value, or NULL. */
static const char *scan_value(Scanner *scanner)
{
    skip_blanks(scanner);
    if (!is_quoted(scanner->at))
        return scan_word(scanner);
    const char *problem = scan_quoted(scanner);
    if (problem || !strpbrk(scanner->value, "{}()"))
        return problem;
    Scanner inside = {.at = scanner->value, .value = scanner->value};
    return scan_word(&inside);
}

static weft_status scan_statement(Scanner *scanner, Config *config, weft_error *error)
{
    char key[KEY_SIZE];
    const char *start = scanner->at;
    size_t line = scanner->line, length = strspn(start, key_letters);
    size_t shown = length > 0 ? length : strcspn(start, "\n");
    snprintf(key, sizeof key, "%.*s", (int)shown, start);
    skip(scanner, length);
    skip_blanks(scanner);
    if (length == 0 || (*scanner->at != '=' && *scanner->at != ':'))
        return complain(scanner, line, key, "expected `key = value;`", error);
    skip(scanner, 1);
    const char *problem = scan_value(scanner);
    if (problem)
        return complain(scanner, line, key, problem, error);
    skip_blanks(scanner);
    if (*scanner->at == '=')
        return complain(scanner, line, key, "its value is missing", error);
    scanner->statements++;
    return config_assign(config, key, &(Assignment){scanner->value, scanner->file, line}, error);
}

/* The length of a first line that cannot be the start of a statement, or 0. */
static size_t title_length(const char *text)
{
    char word[KEY_SIZE];
    size_t length = strcspn(text, "\n");
    snprintf(word, sizeof word, "%.*s", (int)strspn(text, key_letters), text);
    bool assigns =
        strcspn(text, "=") < length || text[length + strspn(text + length, spaces)] == '=';
    return assigns || key_find(word) || *text == '[' ? 0 : length;
}

static size_t section_length(const char *text)
{
    size_t length = strcspn(text, "]\n");
    return text[0] == '[' && text[length] == ']' ? length + 1 : 0;
}

static weft_status scan_statements(Scanner *scanner, Config *config, weft_error *error)
{
    skip_blanks(scanner);
    size_t title = title_length(scanner->at);
    if (title > 0)
        monitor_warn(config->monitor,
                     "%s:%zu: this line assigns nothing, so it is taken for a title", scanner->file,
                     scanner->line);
    skip(scanner, title);
    for (skip_blanks(scanner); *scanner->at; skip_blanks(scanner)) {
        size_t filler = *scanner->at == ';' ? 1 : section_length(scanner->at);
        skip(scanner, filler);
        if (filler == 0)
            TRY(scan_statement(scanner, config, error));
    }
    if (scanner->statements == 0)
        return BAD_INPUT(error, "%s holds no `key = value;` statement", scanner->file);
    return WEFT_OK;
}

static weft_status scan_text(Config *config, const char *text, const char *file, weft_error *error)
{
    Scanner scanner = {text, file ? strdup(file) : NULL, 1, malloc(strlen(text) + 1), 0};
    weft_status status = scanner.value && (scanner.file || !file)
                             ? scan_statements(&scanner, config, error)
                             : NO_MEMORY(error);
    free(scanner.value);
    free(scanner.file);
    return status;
}

static weft_status join_lines(Input *input, char **text, weft_error *error)
{
    size_t length = 0, capacity = 0;
    for (char *line;;) {
        TRY(input_line(input, &line, error));
        size_t added = line ? strlen(line) + 1 : 0;
        if (length + added > LONGEST_CONFIG)
            return BAD_LINE(input, error, "a config may hold at most %d bytes", LONGEST_CONFIG);
        if (!ARRAY_RESERVE(*text, capacity, length + added + 1))
            return NO_MEMORY(error);
        if (!line)
            return WEFT_OK;
        length += (size_t)snprintf(*text + length, added + 1, "%s\n", line);
    }
}

weft_status config_read(Config *config, const char *argument, weft_error *error)
{
    const char *after_key = argument + strspn(argument, key_letters);
    if (after_key[strspn(after_key, " ")] == '=')
        return scan_text(config, argument, NULL, error);
    if (key_find(argument) && access(argument, F_OK) != 0)
        return BAD_INPUT(error, "'%s' has no value; write %s=VALUE, without spaces", argument,
                         argument);
    Input *input;
    char *text = NULL;
    TRY(input_open(argument, &input, error));
    weft_status status = join_lines(input, &text, error);
    if (status == WEFT_OK)
        status = scan_text(config, text, argument, error);
    free(text);
    input_close(input);
    return status;
}
