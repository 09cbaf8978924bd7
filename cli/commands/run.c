#include "command.h"

#include <string.h>
#include <weft/run.h>

static int run(Invocation *invocation)
{
    weft_result *result;
    if (weft_run(invocation->context, invocation->options, &invocation->monitor, &result,
                 &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    const char *status = weft_result_text(result, "status");
    int verdict = status && strcmp(status, "deadlock") == 0 ? EXIT_VERDICT : EXIT_ANSWER;
    return emit_result(invocation, result, terminal_interrupted() ? EXIT_INTERRUPTED : verdict);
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
