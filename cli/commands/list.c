#include "command.h"

#include <weft/list.h>

static int run(Invocation *invocation)
{
    if (invocation->operand_count > 1)
        return report_usage("give at most one name to list, such as routings or dragonfly");
    weft_result *result;
    if (weft_list(invocation->context, invocation->operand_count ? invocation->operands[0] : NULL,
                  &result, &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    return emit_result(invocation, result, EXIT_ANSWER);
}

const Command list_command = {
    .name = "list",
    .operands = "[KIND or NAME]",
    .summary = "topologies, routings, patterns and their parameters",
    .example = "routings",
    .options = WEFT_FOR_LIST,
    .run = run,
};
