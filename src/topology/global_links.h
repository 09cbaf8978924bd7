/* The links between groups, which dragonfly and Megafly share. */
#ifndef WEFT_TOPOLOGY_GLOBAL_LINKS_H
#define WEFT_TOPOLOGY_GLOBAL_LINKS_H

#include <weft/groups.h>

/* The parameters that global_links_create reads. */
#define GROUP_COUNT_PARAMETER                                                                      \
    {                                                                                              \
        "g", WEFT_INTEGER, NULL, 1, WEFT_MAX_ROUTERS,                                              \
            .help = "groups; by default one more than a group has global links"                    \
    }
#define WIRING_PARAMETER                                                                           \
    {                                                                                              \
        "wiring", WEFT_CHOICE, "absolute", .choices = "absolute|relative|palmtree",                \
                                           .help = "which global link leads to which group"        \
    }

/* For groups of `routers`, of which `gateways` have `links` global links each. */
weft_status global_links_create(weft_groups *groups, uint32_t routers, uint32_t gateways,
                                uint32_t links, const weft_arguments *arguments, weft_error *error);

/* The other end of a global link. Its group is WEFT_NO_GROUP if the link is unused. */
weft_place global_link_far_end(const weft_groups *groups, weft_place link);

#endif
