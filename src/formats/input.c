#include "formats/input.h"

#include "core/array.h"
#include "core/error.h"

#include <archive.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { BLOCK_SIZE = 1 << 16 };

struct Input {
    struct archive *archive;
    char *path;
    bool ended, text_started;
    bool after_return; /* the last line ended in CR, so a LF that follows belongs to it */
    char *line;
    size_t line_capacity, line_number;
    size_t next, filled;
    char block[BLOCK_SIZE + 1]; /* with a NUL after what is filled */
};

static weft_status archive_failure(const Input *input, weft_error *error)
{
    if (archive_errno(input->archive) == ENOMEM)
        return NO_MEMORY(error);
    const char *cause = archive_error_string(input->archive);
    return BAD_INPUT(error, "cannot read %s: %s", input->path, cause ? cause : "it is damaged");
}

static weft_status open_archive(Input *input, weft_error *error)
{
    struct stat about;
    bool standard_input = strcmp(input->path, "-") == 0;
    if (!standard_input && stat(input->path, &about) != 0)
        return BAD_INPUT(error, "cannot read %s: %s", input->path, strerror(errno));
    if (!standard_input && S_ISDIR(about.st_mode))
        return BAD_INPUT(error, "cannot read %s: it is a folder", input->path);
    /* Not filter_all, which would start other programs. */
    archive_read_support_filter_gzip(input->archive);
    archive_read_support_filter_bzip2(input->archive);
    archive_read_support_filter_xz(input->archive);
    archive_read_support_filter_zstd(input->archive);
    archive_read_support_format_raw(input->archive);
    archive_read_support_format_empty(input->archive);
    if (archive_read_open_filename(input->archive, standard_input ? NULL : input->path,
                                   BLOCK_SIZE) != ARCHIVE_OK)
        return archive_failure(input, error);
    struct archive_entry *entry;
    int found = archive_read_next_header(input->archive, &entry);
    input->ended = found == ARCHIVE_EOF;
    return found == ARCHIVE_OK || input->ended ? WEFT_OK : archive_failure(input, error);
}

weft_status input_open(const char *path, Input **input, weft_error *error)
{
    Input *opened = calloc(1, sizeof *opened);
    weft_status status =
        opened && (opened->path = strdup(path)) && (opened->archive = archive_read_new())
            ? open_archive(opened, error)
            : NO_MEMORY(error);
    if (status != WEFT_OK)
        input_close(opened);
    *input = status == WEFT_OK ? opened : NULL;
    return status;
}

void input_close(Input *input)
{
    if (!input)
        return;
    archive_read_free(input->archive);
    free(input->path);
    free(input->line);
    free(input);
}

/* Afterwards the block is empty only at the end of the file. */
static weft_status refill(Input *input, weft_error *error)
{
    if (input->next < input->filled || input->ended)
        return WEFT_OK;
    la_ssize_t got = archive_read_data(input->archive, input->block, BLOCK_SIZE);
    if (got < 0)
        return archive_failure(input, error);
    input->next = 0;
    input->filled = (size_t)got;
    input->block[got] = '\0';
    input->ended = got == 0;
    return WEFT_OK;
}

static weft_status refill_text(Input *input, weft_error *error)
{
    if (input->next < input->filled)
        return WEFT_OK;
    TRY(refill(input, error));
    if (strlen(input->block) < input->filled)
        return BAD_INPUT(error, "%s is binary or UTF-16, not UTF-8 text; save it as UTF-8",
                         input->path);
    if (!input->text_started && strncmp(input->block, "\xef\xbb\xbf", 3) == 0)
        input->next = 3;
    input->text_started = true;
    return WEFT_OK;
}

static weft_status read_blocks(Input *input, weft_status (*fill)(Input *, weft_error *),
                               char *bytes, size_t size, size_t *got, weft_error *error)
{
    for (*got = 0; *got < size;) {
        TRY(fill(input, error));
        size_t ready = input->filled - input->next;
        if (ready == 0)
            break;
        size_t taken = ready < size - *got ? ready : size - *got;
        memcpy(bytes + *got, input->block + input->next, taken);
        input->next += taken;
        *got += taken;
    }
    return WEFT_OK;
}

weft_status input_read(Input *input, void *bytes, size_t size, size_t *got, weft_error *error)
{
    return read_blocks(input, refill, bytes, size, got, error);
}

weft_status input_read_text(Input *input, void *bytes, size_t size, size_t *got, weft_error *error)
{
    return read_blocks(input, refill_text, bytes, size, got, error);
}

weft_status input_peek(Input *input, char *first, weft_error *error)
{
    TRY(refill_text(input, error));
    const char *text = input->block + input->next;
    *first = text[strspn(text, " \t\r\n")];
    return WEFT_OK;
}

/* People paste no-break spaces from pages and spreadsheets. */
static void replace_no_break_spaces(char *line)
{
    char *space = strstr(line, "\xc2\xa0");
    for (; space; space = strstr(space, "\xc2\xa0")) {
        space[0] = ' ';
        space[1] = ' ';
    }
}

weft_status input_line(Input *input, char **line, weft_error *error)
{
    size_t length = 0;
    *line = NULL;
    input->line_number++;
    for (bool complete = false; !complete;) {
        TRY(refill_text(input, error));
        if (input->next == input->filled && length == 0) {
            input->line_number--;
            return WEFT_OK;
        }
        if (input->next == input->filled)
            break;
        if (input->after_return && input->block[input->next] == '\n')
            input->next++;
        const char *text = input->block + input->next;
        size_t span = strcspn(text, "\r\n");
        if (length + span > INPUT_LONGEST_LINE)
            return BAD_LINE(input, error, "the line is longer than %d bytes", INPUT_LONGEST_LINE);
        if (!ARRAY_RESERVE(input->line, input->line_capacity, length + span + 1))
            return NO_MEMORY(error);
        memcpy(input->line + length, text, span);
        length += span;
        complete = text[span] != '\0';
        input->after_return = text[span] == '\r';
        input->next += span + complete;
    }
    input->line[length] = '\0';
    replace_no_break_spaces(input->line);
    *line = input->line;
    return WEFT_OK;
}

const char *input_path(const Input *input)
{
    return input->path;
}

size_t input_line_number(const Input *input)
{
    return input->line_number;
}

void input_complain(const Input *input, weft_error *error, const char *format, ...)
{
    char message[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    weft_fail(error, WEFT_BAD_INPUT, "%s:%zu: %s", input->path, input->line_number, message);
}
