#include "core/option_table/groups.h"

enum { FOR_TIMING = WEFT_FOR_SCHEDULE | WEFT_FOR_VERIFY };

static const weft_option options[] = {
    {INTEGER("ports", NULL, 1, 1000000,
             "transfers that may start, and end, at a node in one step (one for each link)"),
     "N", .commands = WEFT_FOR_SCHEDULE},
    {INTEGER("root", "0", 0, INT32_MAX, "the node where a broadcast starts"), "N",
     .commands = WEFT_FOR_SCHEDULE},
    {CHOICE("method", "best", "best|flow|span|tiling|dimension|snake|relay|window|counter|matching",
            "the last three are for all-to-all; best takes the fewest steps, then hops, or the "
            "least time if any cost is given"),
     "NAME", .commands = WEFT_FOR_SCHEDULE},
    {INTEGER("node", NULL, 0, INT32_MAX, "give only this node's sends and receives"), "N",
     .commands = WEFT_FOR_SCHEDULE},
    {CHOICE("export", NULL, "goal|svg",
            "write a GOAL program or a drawing; by default from the file's extension"),
     "NAME", .commands = WEFT_FOR_SCHEDULE, .host = true},
    {INTEGER("message-size", "1024", 0, 1e15, "cost: the bytes that one transfer carries"), "BYTES",
     .commands = FOR_TIMING | WEFT_FOR_EXEC},
    {REAL("startup", "1000", 0, 1e15, "cost: nanoseconds to start a transfer"), "NS",
     .commands = FOR_TIMING},
    {REAL("per-hop", "50", 0, 1e15, "cost: nanoseconds for each link of a path"), "NS",
     .commands = FOR_TIMING},
    {REAL("per-byte", "0.1", 0, 1e15, "cost: nanoseconds for each byte"), "NS",
     .commands = FOR_TIMING},
    {CHOICE("timing", NULL, "circuit|store-and-forward",
            "cost: whether a path pays for start-up and bytes once or at each hop; by default as "
            "the schedule is switched"),
     "NAME", .commands = FOR_TIMING},
    {INTEGER("repeats", "10", 1, 1000000, "timed runs, of which the fastest counts"), "N",
     .commands = WEFT_FOR_EXEC},
};

const OptionGroup schedule_options = {"Schedules", options, COUNT_OF(options)};
