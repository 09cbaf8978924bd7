/* BookSim 2's configs, run on weft's engine by BookSim's procedure. */
#ifndef WEFT_BOOKSIM_H
#define WEFT_BOOKSIM_H

#include <weft/context.h>
#include <weft/monitor.h>
#include <weft/options.h>
#include <weft/result.h>

typedef struct weft_booksim weft_booksim;

/* Reads BookSim's arguments, which are config files and `key=value` assignments, from left to
   right, and translates them. Warns of unknown keys and of BookSim's bugs that would change the
   figures, and refuses by name what would change timing and is not supported. `context` must
   outlive `booksim`. */
WEFT_API weft_status weft_booksim_load(const weft_context *context, const char *const *arguments,
                                       size_t count, const weft_monitor *monitor,
                                       weft_booksim **booksim, weft_error *error);

/* Frees it. NULL is allowed. */
WEFT_API void weft_booksim_destroy(weft_booksim *booksim);

/* The same network and traffic as weft's own options, which live as long as `booksim`. */
WEFT_API const weft_options *weft_booksim_options(const weft_booksim *booksim);

/* Simulates and gives a weft-result/1, with BookSim's own figures under `booksim`. An unstable or
   deadlocked network is a result, not a failure. With 0 `threads` it takes as many as help. */
WEFT_API weft_status weft_booksim_run(const weft_booksim *booksim, uint32_t threads,
                                      const weft_monitor *monitor, weft_result **result,
                                      weft_error *error);

/* Writes a result of weft_booksim_run as BookSim's closing lines. */
WEFT_API weft_status weft_booksim_write(const weft_result *result, FILE *stream, weft_error *error);

#endif
