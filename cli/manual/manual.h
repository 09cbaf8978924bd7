/* Documents made from the commands and the option table, when the project is built. */
#ifndef WEFT_CLI_MANUAL_H
#define WEFT_CLI_MANUAL_H

#include "command.h"

void print_man_page(void);
void print_reference(void);
void print_completion(const weft_context *context);

/* The names of the commands that read an option, separated by commas. */
void print_commands_of(const weft_option *option);

#endif
