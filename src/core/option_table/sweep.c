#include "core/option_table/groups.h"

static const weft_option options[] = {
    {REAL("resolution", "0.01", 0.001, 0.5,
          "without --load, find the saturation load to this share of it"),
     "X", .commands = WEFT_FOR_SWEEP},
    {FLAG("model", "no",
          "add the analytical curve where the model applies; it describes --router ideal"),
     .commands = WEFT_FOR_SWEEP},
};

const OptionGroup sweep_options = {"Sweep", options, COUNT_OF(options)};
