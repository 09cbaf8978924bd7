#include "commands.h"

static int run(Invocation *invocation)
{
    weft_cluster cluster = world_cluster();
    weft_result *result;
    if (weft_cluster_run(invocation->context, invocation->options, &cluster, &invocation->monitor,
                         &result, &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    if (cluster.rank == 0)
        return emit_result(invocation, result, run_verdict(result));
    weft_result_destroy(result);
    return EXIT_ANSWER;
}

const Command cluster_run_command = {
    .name = "run",
    .operands = "[FILE]",
    .summary = "simulate one operating point, with the network spread over the ranks",
    .example = "--topology dragonfly:p=8,a=16,h=8 --routing ugal --load 0.3",
    .options = WEFT_FOR_RUN,
    .reads_file = true,
    .run = run,
};
