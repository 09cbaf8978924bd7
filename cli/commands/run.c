#include "command.h"

#include <weft/run.h>

static int run(Invocation *invocation)
{
    weft_result *result;
    if (weft_run(invocation->context, invocation->options, &invocation->monitor, &result,
                 &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    return emit_result(invocation, result, run_verdict(result));
}

const Command run_command = {
    .name = "run",
    .operands = "[FILE]",
    .summary = "simulate one operating point or one workload",
    .example = "--topology torus:8x8 --routing duato --traffic transpose --load 0.3",
    .options = WEFT_FOR_RUN,
    .reads_file = true,
    .run = run,
};
