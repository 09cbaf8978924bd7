#include "command.h"

#include <weft/model.h>

static int fit(Invocation *invocation)
{
    if (invocation->operand_count != 1)
        return report_usage("give one file of arrival times, or - for standard input");
    weft_result *result;
    if (weft_fit(invocation->operands[0], invocation->options, &invocation->monitor, &result,
                 &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    return emit_result(invocation, result, EXIT_ANSWER);
}

const Command fit_command = {
    .name = "fit",
    .operands = "TIMES",
    .summary = "fit an MMPP to arrival times",
    .example = "packets.csv --source 0",
    .options = WEFT_FOR_FIT,
    .run = fit,
};
