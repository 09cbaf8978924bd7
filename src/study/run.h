/* weft_run, for the library's own layers. */
#ifndef WEFT_STUDY_RUN_H
#define WEFT_STUDY_RUN_H

#include <weft/run.h>

struct weft_cluster;

/* Every rank of `cluster` makes this call with the same options and gets the same result. The
   monitor is asked at the same cycles on each, and must give each the same answer. */
weft_status run_on_cluster(const weft_context *context, const weft_options *options,
                           const struct weft_cluster *cluster, const weft_monitor *monitor,
                           weft_result **result, weft_error *error);

#endif
