/* What can be known of a network and its routing without simulating them. */
#ifndef WEFT_CHECK_H
#define WEFT_CHECK_H

#include <weft/context.h>
#include <weft/monitor.h>
#include <weft/options.h>
#include <weft/result.h>

/* Proves the routing that `options` describe free of deadlock, and gives a weft-check/1, which the
   caller destroys. Its `verdict` is "deadlock-free", "cycle" with a shortest one in `cycle`,
   "dead-end" with the cause in `dead_end`, or "interrupted" if the monitor stopped the proof.
   It also holds the diameter, the mean distance and, for an oblivious routing, the bound that link
   loads put on throughput. Too few VCs are accepted.

   Time grows with routers * routers * ports * phases. A network past the limits in
   docs/limits.md is WEFT_BAD_INPUT at once. */
WEFT_API weft_status weft_check(const weft_context *context, const weft_options *options,
                                const weft_monitor *monitor, weft_result **result,
                                weft_error *error);

#endif
