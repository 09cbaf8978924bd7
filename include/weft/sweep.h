/* Curves of latency against load, and the load at which each saturates. */
#ifndef WEFT_SWEEP_H
#define WEFT_SWEEP_H

#include <weft/context.h>
#include <weft/monitor.h>
#include <weft/options.h>
#include <weft/result.h>

/* Simulates a curve for each combination of the options that have several values, and gives a
   weft-sweep/1, which the caller destroys. Among several networks, each routing runs on those that
   it fits. If the monitor stops the sweep, the result holds the finished points and `interrupted`
   is true. The monitor may be called from any thread.

   Unless `checkpoint` is NULL, the result so far is kept in that JSON file, and points that it
   already holds are not run again. A file that holds anything else is WEFT_BAD_INPUT. */
WEFT_API weft_status weft_sweep(const weft_context *context, const weft_options *options,
                                const char *checkpoint, const weft_monitor *monitor,
                                weft_result **result, weft_error *error);

#endif
