/* What the built-in collectives share. */
#ifndef WEFT_TRAFFIC_WORKLOADS_COLLECTIVE_H
#define WEFT_TRAFFIC_WORKLOADS_COLLECTIVE_H

#include "core/error.h"
#include "traffic/workload.h"

#include <stdlib.h>

#define BYTES_PARAMETER(help_)                                                                     \
    {                                                                                              \
        "bytes", WEFT_TEXT, "1024", .help = (help_), .positional = true                            \
    }

static inline weft_status collective_bytes(const Workload *workload,
                                           const weft_arguments *arguments, uint64_t *bytes,
                                           weft_error *error)
{
    weft_status status = units_parse_bytes(weft_argument_text(arguments, "bytes"), bytes, error);
    if (status != WEFT_OK)
        weft_error_prefix(error, "%s: bytes", workload->descriptor->about.name);
    return status;
}

#endif
