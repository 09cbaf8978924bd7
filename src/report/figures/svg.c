#include "report/figures/svg.h"

#include "core/error.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* gnuplot escapes '<' and '&', except where '&' could start a character reference. */
static void copy_text(const char *text, FILE *stream)
{
    for (; *text && *text != '<'; text++) {
        if (*text == '>')
            fputs("&gt;", stream);
        else if (starts_with(text, "&#"))
            fputs("&amp;", stream);
        else
            fputc(*text, stream);
    }
}

static void copy_tag(const char *tag, unsigned serial, FILE *stream)
{
    static const char *const before_id[] = {" id=\"", " id='", "href=\"#", "href='#", "url(#"};
    for (const char *at = tag; *at; at++) {
        fputc(*at, stream);
        for (size_t i = 0; serial && i < COUNT_OF(before_id); i++) {
            size_t length = strlen(before_id[i]);
            if ((size_t)(at + 1 - tag) >= length && starts_with(at + 1 - length, before_id[i]))
                fprintf(stream, "f%u-", serial);
        }
    }
}

/* Reads up to each '<' and each '>' in turn, which is safe because text holds no '<'. */
void svg_copy(FILE *figure, unsigned serial, FILE *stream)
{
    char *piece = NULL;
    size_t capacity = 0;
    bool in_title = false;
    while (getdelim(&piece, &capacity, '<', figure) > 0) {
        if (!in_title)
            copy_text(piece, stream);
        if (getdelim(&piece, &capacity, '>', figure) <= 0)
            break;
        bool dropped = in_title || starts_with(piece, "title") || (serial && *piece == '?');
        in_title = starts_with(piece, "title");
        if (!dropped) {
            fputc('<', stream);
            copy_tag(piece, serial, stream);
        }
    }
    free(piece);
}
