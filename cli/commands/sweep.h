/* The sweep command, for programs that run its points elsewhere. */
#ifndef WEFT_CLI_COMMANDS_SWEEP_H
#define WEFT_CLI_COMMANDS_SWEEP_H

#include "command.h"

/* Has the meaning of weft_sweep, with the invocation's context, options, monitor and error. */
typedef weft_status (*Sweeper)(Invocation *invocation, const char *checkpoint,
                               weft_result **result);

/* Chooses the checkpoint for --output, sweeps, emits the result and gives the exit status. */
int sweep_and_emit(Invocation *invocation, Sweeper sweeper);

#endif
