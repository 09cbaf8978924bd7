#include "command.h"

extern const Command run_command __attribute__((weak));
extern const Command sweep_command __attribute__((weak));
extern const Command model_command __attribute__((weak));
extern const Command fit_command __attribute__((weak));
extern const Command check_command __attribute__((weak));
extern const Command schedule_command __attribute__((weak));
extern const Command verify_command __attribute__((weak));
extern const Command report_command __attribute__((weak));
extern const Command booksim_command __attribute__((weak));
extern const Command list_command __attribute__((weak));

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
    static const Command *present[16];
    size_t count = 0;
    for (size_t i = 0; i + 1 < sizeof commands / sizeof commands[0]; i++)
        if (commands[i])
            present[count++] = commands[i];
    return present;
}
