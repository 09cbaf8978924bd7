/* Shortest paths between endpoints, in links between routers, whatever the routing does. */
#ifndef WEFT_ANALYSIS_DISTANCE_H
#define WEFT_ANALYSIS_DISTANCE_H

#include "analysis/channels.h"

/* Over ordered pairs of different endpoints. Both are NaN if some pair has no path. */
typedef struct Distances {
    double diameter, mean;
} Distances;

/* Takes time in proportion to routers * channels. */
weft_status distances_find(const ChannelMap *map, Distances *distances, weft_error *error);

#endif
