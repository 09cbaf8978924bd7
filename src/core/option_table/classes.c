#include "core/option_table/groups.h"

enum { FOR_CLASSES = WEFT_FOR_RUN | WEFT_FOR_SWEEP | WEFT_FOR_CHECK };

static const weft_option options[] = {
    {STRING(
         "class", WEFT_TEXT, NULL,
         "one traffic class each time, such as control:load=0.02,packet-size=1,priority=1,vcs=0; "
         "also traffic, injection, phases, period, load-share, subnet, reply-size, reply-vcs, "
         "reply-subnet, window, batch and batch-counts-replies"),
     "NAME:KEY=VALUE,...", .commands = FOR_CLASSES},
    {INTEGER("subnets", NULL, 1, 16, "copies of the network; each packet takes a random one (1)"),
     "N", .commands = FOR_CLASSES},
    {INTEGER("reply-size", NULL, 1, 65535, "answer each packet with a reply of this many flits"),
     "FLITS", .commands = FOR_CLASSES},
    {INTEGER("window", NULL, 1, 2147483647,
             "the most packets a sender may have unanswered or, without replies, undelivered"),
     "N", .commands = FOR_CLASSES},
    {INTEGER("batch", NULL, 1, 2147483647,
             "in place of a load: each sender sends this many packets as fast as it can"),
     "N", .commands = FOR_CLASSES},
};

const OptionGroup class_options = {"Classes and closed loops", options, COUNT_OF(options)};
