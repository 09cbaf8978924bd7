#include "command.h"

extern const Command run_command;
extern const Command sweep_command;
extern const Command model_command;
extern const Command fit_command;
extern const Command check_command;
extern const Command schedule_command;
extern const Command verify_command;
extern const Command report_command;
extern const Command booksim_command;
extern const Command list_command;

const Command *const *weft_commands(void)
{
    static const Command *const commands[] = {
        &run_command,
        &sweep_command,
        &model_command,
        &fit_command,
        &check_command,
        &schedule_command,
        &verify_command,
        &report_command,
        &booksim_command,
        &list_command,
        NULL,
    };
    return commands;
}
