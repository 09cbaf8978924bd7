#include "core/option_table/groups.h"

static const weft_option options[] = {
    {STRING("output", WEFT_PATH, NULL, "write the result here, whole or not at all"), "FILE",
     ~(unsigned)WEFT_FOR_EXEC, .letter = 'o', .host = true, .command_line_only = true},
    {CHOICE("format", NULL, "text|json|csv", "by default from the file's extension, else text"),
     "NAME", ~(unsigned)(WEFT_FOR_EXEC | WEFT_FOR_REPORT), .host = true},
};

const OptionGroup output_options = {"Output", options, COUNT_OF(options)};
