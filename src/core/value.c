#include "core/value.h"

#include "core/error.h"
#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CANONICAL_SIZE = 12 * WEFT_MAX_DIMENSIONS };

unsigned value_sides(const char *text, uint32_t sides[WEFT_MAX_DIMENSIONS])
{
    static const char times_sign[] = "\xc3\x97";
    for (unsigned count = 0; text && count < WEFT_MAX_DIMENSIONS;) {
        char *end;
        text += strspn(text, " ");
        if (!isdigit((unsigned char)*text))
            break;
        unsigned long long side = strtoull(text, &end, 10);
        sides[count++] = side > UINT32_MAX ? UINT32_MAX : (uint32_t)side;
        text = end + strspn(end, " ");
        if (!*text)
            return count;
        if (strncmp(text, times_sign, 2) == 0)
            text += 2;
        else if (strchr("xX*", *text))
            text++;
        else
            break;
    }
    return 0;
}

static weft_status check_range(const weft_parameter *parameter, const char *text, double value,
                               weft_error *error)
{
    if (value >= parameter->least && value <= parameter->most)
        return WEFT_OK;
    return BAD_INPUT(error, "%.60s is out of range; give a value from %.16g to %.16g", text,
                     parameter->least, parameter->most);
}

static weft_status check_integer(const weft_parameter *parameter, const char *text, char *canonical,
                                 weft_error *error)
{
    int64_t value;
    double real;
    if (parse_real(text, &real))
        TRY(check_range(parameter, text, real, error));
    if (!parse_integer(text, &value))
        return BAD_INPUT(error, "'%.60s' is not a whole number; give one from %.16g to %.16g%s",
                         text, parameter->least, parameter->most,
                         strchr(text, ',') ? ", or " REPEAT_THE_OPTION : "");
    snprintf(canonical, CANONICAL_SIZE, "%" PRId64, value);
    return WEFT_OK;
}

static weft_status check_real(const weft_parameter *parameter, const char *text, char *canonical,
                              weft_error *error)
{
    double value;
    if (!parse_real(text, &value))
        return BAD_INPUT(error, "'%.60s' is not a number; give one from %.16g to %.16g%s", text,
                         parameter->least, parameter->most,
                         strchr(text, ',') ? ", with a point for decimals" : "");
    format_real(value, canonical);
    return check_range(parameter, text, value, error);
}

static weft_status check_flag(const char *text, char *canonical, weft_error *error)
{
    int position = name_position("no|yes|false|true|off|on|0|1", text);
    if (position < 0)
        return BAD_INPUT(error, "'%.60s' is neither yes nor no", text);
    snprintf(canonical, CANONICAL_SIZE, "%s", position % 2 ? "yes" : "no");
    return WEFT_OK;
}

static weft_status check_choice(const weft_parameter *parameter, const char *text, char *canonical,
                                weft_error *error)
{
    int position = name_position(parameter->choices, text);
    if (position < 0)
        return BAD_INPUT(error, "unknown value '%.60s'; choose from %s", text, parameter->choices);
    const char *choice = parameter->choices;
    while (position-- > 0)
        choice += strcspn(choice, "|") + 1;
    snprintf(canonical, CANONICAL_SIZE, "%.*s", (int)strcspn(choice, "|"), choice);
    return WEFT_OK;
}

static weft_status check_sides(const weft_parameter *parameter, const char *text, char *canonical,
                               weft_error *error)
{
    uint32_t sides[WEFT_MAX_DIMENSIONS];
    unsigned count = value_sides(text, sides);
    if (count == 0)
        return BAD_INPUT(error, "'%.60s' is not a size; write up to %d sides as in 8x8 or 4x6x8",
                         text, WEFT_MAX_DIMENSIONS);
    for (unsigned i = 0; i < count; i++) {
        if (sides[i] < parameter->least || sides[i] > parameter->most)
            return BAD_INPUT(error, "each side of %.60s must be from %.16g to %.16g", text,
                             parameter->least, parameter->most);
        text_append(canonical, CANONICAL_SIZE, "%s%" PRIu32, i ? "x" : "", sides[i]);
    }
    return WEFT_OK;
}

weft_status value_check(const weft_parameter *parameter, const char *text, const char *base,
                        char **canonical, weft_error *error)
{
    char spelling[CANONICAL_SIZE] = "";
    if (!*text)
        return BAD_INPUT(error, "the value is missing");
    if (parameter->kind == WEFT_INTEGER)
        TRY(check_integer(parameter, text, spelling, error));
    else if (parameter->kind == WEFT_REAL)
        TRY(check_real(parameter, text, spelling, error));
    else if (parameter->kind == WEFT_FLAG)
        TRY(check_flag(text, spelling, error));
    else if (parameter->kind == WEFT_CHOICE)
        TRY(check_choice(parameter, text, spelling, error));
    else if (parameter->kind == WEFT_SIDES)
        TRY(check_sides(parameter, text, spelling, error));
    *canonical = parameter->kind == WEFT_PATH ? path_resolve(base, text)
                                              : strdup(*spelling ? spelling : text);
    return *canonical ? WEFT_OK : NO_MEMORY(error);
}

int64_t value_integer(const weft_parameter *parameter, const char *text)
{
    int64_t value;
    if (!parameter || !text)
        return 0;
    if (parameter->kind == WEFT_FLAG)
        return name_position("yes|true|on|1", text) >= 0;
    if (parameter->kind == WEFT_CHOICE)
        return name_position(parameter->choices, text);
    return parse_integer(text, &value) ? value : 0;
}

double value_real(const char *text)
{
    double value;
    return text && parse_real(text, &value) ? value : 0;
}

const char *spec_name(const char *spec, char name[SPEC_NAME_SIZE])
{
    snprintf(name, SPEC_NAME_SIZE, "%.*s", (int)strcspn(spec, ":"), spec);
    return text_trim(name);
}
