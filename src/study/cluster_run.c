/* weft_cluster_run: one run whose processes all hear the same answers from their monitors. */
#include "core/error.h"
#include "study/run.h"

#include <weft/cluster.h>

typedef struct Chorus {
    const weft_cluster *cluster;
    const weft_monitor *monitor;
} Chorus;

static bool all_go_on(void *user, const weft_progress *progress)
{
    const Chorus *chorus = user;
    uint64_t go_on = monitor_progress(chorus->monitor, *progress);
    chorus->cluster->reduce(chorus->cluster->user, &go_on, 1, WEFT_LEAST);
    return go_on;
}

static void pass_warning(void *user, const char *message)
{
    monitor_warn(((const Chorus *)user)->monitor, "%s", message);
}

weft_status weft_cluster_run(const weft_context *context, const weft_options *options,
                             const weft_cluster *cluster, const weft_monitor *monitor,
                             weft_result **result, weft_error *error)
{
    if (cluster->size == 1)
        return weft_run(context, options, monitor, result, error);
    Chorus chorus = {cluster, monitor};
    weft_monitor shared = {all_go_on, pass_warning, &chorus};
    return run_on_cluster(context, options, cluster, &shared, result, error);
}
