/* A catalogue of what a context knows. */
#ifndef WEFT_LIST_H
#define WEFT_LIST_H

#include <weft/context.h>
#include <weft/result.h>

/* Gives a weft-list/1, which the caller destroys: the topologies, routings, patterns, injections
   and workloads, with their parameters and each topology's routings. Unless it is NULL, `wanted`
   keeps one of those five lists, or the entries with that name. */
WEFT_API weft_status weft_list(const weft_context *context, const char *wanted,
                               weft_result **result, weft_error *error);

#endif
