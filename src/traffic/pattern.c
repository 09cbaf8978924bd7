#include "traffic/pattern.h"

#include "core/context.h"
#include "core/error.h"
#include "core/options.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_NESTING = 8 };

static weft_status select_pattern(const weft_pattern *like, const char *spec, const char *base,
                                  const weft_descriptor **about, weft_arguments **arguments,
                                  weft_error *error)
{
    return context_select(like->context, WEFT_PATTERN, like->topology->family, spec, base, about,
                          arguments, error);
}

/* Replaces the text that follows `name=` in a canonical spec. */
static weft_status replace_value(char **spec, const char *name, const char *old, const char *new,
                                 weft_error *error)
{
    char key[80];
    snprintf(key, sizeof key, "%s=", name);
    const char *found = strstr(*spec, key);
    const char *start = strstr(found ? found + strlen(key) : *spec, old);
    size_t size = strlen(*spec) + strlen(new) + 1;
    char *replaced = start ? malloc(size) : NULL;
    if (!replaced)
        return NO_MEMORY(error);
    snprintf(replaced, size, "%.*s%s%s", (int)(start - *spec), *spec, new, start + strlen(old));
    free(*spec);
    *spec = replaced;
    return WEFT_OK;
}

static weft_status spell(const weft_pattern *like, const char *spec, const char *base, int depth,
                         char **canonical, weft_error *error)
{
    const weft_descriptor *about;
    weft_arguments *arguments;
    *canonical = NULL;
    if (depth > DEEPEST_NESTING)
        return BAD_INPUT(error, "patterns may be nested at most %d deep", DEEPEST_NESTING);
    TRY(select_pattern(like, spec, base, &about, &arguments, error));
    *canonical = strdup(weft_arguments_spec(arguments));
    weft_status status = *canonical ? WEFT_OK : NO_MEMORY(error);
    for (const weft_parameter *at = about->parameters; at && at->name && status == WEFT_OK; at++) {
        if (at->kind != WEFT_SPEC || !weft_argument_given(arguments, at->name))
            continue;
        const char *typed = weft_argument_text(arguments, at->name);
        char *inner;
        status = spell(like, typed, base, depth + 1, &inner, error);
        if (status == WEFT_OK)
            status = replace_value(canonical, at->name, typed, inner, error);
        free(inner);
    }
    weft_arguments_destroy(arguments);
    if (status != WEFT_OK) {
        free(*canonical);
        *canonical = NULL;
    }
    return status;
}

weft_status pattern_spell(const weft_pattern *like, const char *spec, const char *base,
                          char **canonical, weft_error *error)
{
    return spell(like, spec, base, 0, canonical, error);
}

weft_status pattern_create(const weft_pattern *like, const char *spec, weft_pattern **pattern,
                           weft_error *error)
{
    const weft_descriptor *about;
    weft_arguments *arguments;
    *pattern = NULL;
    TRY(select_pattern(like, spec, NULL, &about, &arguments, error));
    weft_pattern *made = malloc(sizeof *made);
    weft_status status = made ? WEFT_OK : NO_MEMORY(error);
    if (made) {
        *made = (weft_pattern){(const weft_pattern_descriptor *)about, like->context,
                               like->topology, like->seed, NULL};
        if (made->descriptor->create)
            status = made->descriptor->create(made, arguments, error);
    }
    weft_arguments_destroy(arguments);
    if (status == WEFT_OK)
        *pattern = made;
    else
        pattern_destroy(made);
    return status;
}

weft_status pattern_from_options(const weft_context *context, const weft_topology *topology,
                                 weft_options *options, weft_pattern **pattern, weft_error *error)
{
    weft_pattern like = {.context = context,
                         .topology = topology,
                         .seed = (uint64_t)weft_options_integer(options, "seed")};
    char *spec;
    *pattern = NULL;
    weft_status status = pattern_spell(&like, weft_options_text(options, "traffic"),
                                       options_base(options, "traffic"), &spec, error);
    if (status == WEFT_OK)
        status = pattern_create(&like, spec, pattern, error);
    if (status == WEFT_OK)
        status = weft_options_set(options, "traffic", spec, error);
    free(spec);
    if (status != WEFT_OK) {
        pattern_destroy(*pattern);
        *pattern = NULL;
        options_blame(options, "traffic", status, error);
    }
    return status;
}

void pattern_destroy(weft_pattern *pattern)
{
    if (!pattern)
        return;
    if (pattern->data && pattern->descriptor->destroy)
        pattern->descriptor->destroy(pattern->data);
    else
        free(pattern->data);
    free(pattern);
}

PatternWeights pattern_weights(const weft_pattern *pattern)
{
    uint32_t endpoints = pattern->topology->endpoints;
    if (!pattern->descriptor->weight)
        return (PatternWeights){endpoints, endpoints, 1};
    PatternWeights weights = {0};
    for (uint32_t source = 0; source < endpoints; source++) {
        double weight = pattern_weight(pattern, source);
        weights.senders += weight > 0;
        weights.total += weight;
        weights.heaviest = fmax(weights.heaviest, weight);
    }
    return weights;
}
