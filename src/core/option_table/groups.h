/* The option table, a file a topic. */
#ifndef WEFT_CORE_OPTION_TABLE_GROUPS_H
#define WEFT_CORE_OPTION_TABLE_GROUPS_H

#include "core/error.h"

#include <weft/options.h>

typedef struct OptionGroup {
    const char *topic;
    const weft_option *options;
    size_t count;
} OptionGroup;

/* The commands that build a network, so that one file serves them all. */
enum { FOR_NETWORKS = WEFT_FOR_RUN | WEFT_FOR_SWEEP | WEFT_FOR_MODEL | WEFT_FOR_CHECK };

/* The `value` of an entry, by kind. */
#define INTEGER(name_, fallback_, least_, most_, help_)                                            \
    .value = {.name = (name_), WEFT_INTEGER, fallback_, least_, most_, .help = (help_)}
#define REAL(name_, fallback_, least_, most_, help_)                                               \
    .value = {.name = (name_), WEFT_REAL, fallback_, least_, most_, .help = (help_)}
#define FLAG(name_, fallback_, help_)                                                              \
    .value = {.name = (name_), WEFT_FLAG, fallback_, .help = (help_)}
#define CHOICE(name_, fallback_, choices_, help_)                                                  \
    .value = {.name = (name_), WEFT_CHOICE, fallback_, .help = (help_), .choices = (choices_)}
#define STRING(name_, kind_, fallback_, help_)                                                     \
    .value = {.name = (name_), kind_, fallback_, .help = (help_)}

extern const OptionGroup network_options, router_options, traffic_options, class_options,
    workload_options, run_options, sweep_options, model_options, schedule_options, report_options,
    booksim_options, plugin_options, output_options;

#endif
