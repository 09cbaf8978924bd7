/* What other commands need to know of `weft report`. */
#ifndef WEFT_CLI_COMMANDS_REPORT_H
#define WEFT_CLI_COMMANDS_REPORT_H

#include "command.h"

#include <weft/report.h>

/* The kind of report that a path's extension calls for; false if there is none. */
bool report_format_of(const char *path, weft_report_format *format);

#endif
