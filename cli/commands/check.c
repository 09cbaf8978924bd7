#include "command.h"

#include <string.h>
#include <weft/check.h>

static int check(Invocation *invocation)
{
    weft_result *result;
    if (weft_check(invocation->context, invocation->options, &invocation->monitor, &result,
                   &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    bool proved = strcmp(weft_result_text(result, "verdict"), "deadlock-free") == 0;
    int verdict = proved ? EXIT_ANSWER : EXIT_VERDICT;
    return emit_result(invocation, result, terminal_interrupted() ? EXIT_INTERRUPTED : verdict);
}

const Command check_command = {
    .name = "check",
    .operands = "[FILE]",
    .summary = "prove a routing deadlock-free, or show the cycle",
    .example = "--topology torus:4x4 --routing dor --vcs 1",
    .options = WEFT_FOR_CHECK,
    .reads_file = true,
    .run = check,
};
