/* Reading documents that people may have edited. */
#ifndef WEFT_REPORT_FIELDS_H
#define WEFT_REPORT_FIELDS_H

#include "formats/result.h"

/* The text at a path such as "config.routing", or else `fallback`. */
static inline const char *text_or(const json_t *document, const char *path, const char *fallback)
{
    const char *text = json_string_value(json_at(document, path));
    return text ? text : fallback;
}

#endif
