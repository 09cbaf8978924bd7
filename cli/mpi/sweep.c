#include "commands/sweep.h"
#include "commands.h"

static weft_status sweep_on_ranks(Invocation *invocation, const char *checkpoint,
                                  weft_result **result)
{
    weft_cluster cluster = world_cluster();
    return weft_cluster_sweep(invocation->context, invocation->options, &cluster, checkpoint,
                              &invocation->monitor, result, &invocation->error);
}

static int run(Invocation *invocation)
{
    weft_result *none;
    if (world_cluster().rank == 0)
        return sweep_and_emit(invocation, sweep_on_ranks);
    return sweep_on_ranks(invocation, NULL, &none) == WEFT_OK ? EXIT_ANSWER
                                                              : report_failure(invocation);
}

const Command cluster_sweep_command = {
    .name = "sweep",
    .operands = "[FILE]",
    .summary = "latency-load curves, with each point on the next rank that comes free",
    .example = "--topology torus:16x16 --routing dor --routing duato -o study.json",
    .options = WEFT_FOR_SWEEP,
    .reads_file = true,
    .run = run,
};
