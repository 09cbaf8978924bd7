#include "core/option_table/groups.h"

static const weft_option options[] = {
    {FLAG("print-config", "no", "do not simulate; print the config as an INI file for `weft run`"),
     .commands = WEFT_FOR_BOOKSIM, .host = true, .command_line_only = true},
};

const OptionGroup booksim_options = {"BookSim", options, COUNT_OF(options)};
