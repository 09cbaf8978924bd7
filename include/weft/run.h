/* Simulating one operating point or one workload. */
#ifndef WEFT_RUN_H
#define WEFT_RUN_H

#include <weft/context.h>
#include <weft/monitor.h>
#include <weft/options.h>
#include <weft/result.h>

/* Simulates what `options` describe and gives a weft-result/1, which the caller destroys.
   Saturation and deadlock are results, not failures: see its `status`. If the monitor stops the
   run, the result holds what was measured and `interrupted` is true. With the option dry-run,
   nothing is simulated and the result is a weft-estimate/1. */
WEFT_API weft_status weft_run(const weft_context *context, const weft_options *options,
                              const weft_monitor *monitor, weft_result **result, weft_error *error);

#endif
