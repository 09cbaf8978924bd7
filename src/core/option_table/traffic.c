#include "core/option_table/groups.h"

static const weft_option options[] = {
    {STRING("traffic", WEFT_SPEC, "uniform",
            "who sends to whom, such as transpose, hotspot:5 or matrix:PATH; see `weft list`"),
     "SPEC", .commands = FOR_NETWORKS},
    {STRING("injection", WEFT_SPEC, "bernoulli",
            "when they send, such as poisson, or in bursts onoff:on=20,off=60 or "
            "mmpp:ratio=4,burst=100"),
     "SPEC", .commands = FOR_NETWORKS},
    {STRING("load", WEFT_TEXT, NULL,
            "flits a sender a cycle (0.1); for a curve, a list 0.1,0.2 or a range 0.05:0.9:0.05"),
     "LOAD", .commands = FOR_NETWORKS},
    {STRING("packet-size", WEFT_TEXT, "4", "flits, or a mix of flits:weight such as 1:3,9:1"),
     "FLITS", .commands = FOR_NETWORKS},
    {STRING("phases", WEFT_TEXT, NULL,
            "changes as CYCLE=PATTERN@LOAD, such as 3000=adversarial,6000=uniform@0.2"),
     "LIST", .commands = FOR_NETWORKS},
    {INTEGER("period", NULL, 2, 1e14, "cycles after which the phases start again"), "N",
     .commands = FOR_NETWORKS},
};

const OptionGroup traffic_options = {"Traffic", options, COUNT_OF(options)};
