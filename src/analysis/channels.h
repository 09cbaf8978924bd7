/* A whole network's links as flat tables. A channel is named by the input port that it feeds:
   router * radix + port. */
#ifndef WEFT_ANALYSIS_CHANNELS_H
#define WEFT_ANALYSIS_CHANNELS_H

#include <weft/topology.h>

#define NO_CHANNEL UINT32_MAX

typedef struct ChannelMap {
    const weft_topology *topology;
    uint32_t radix, channels;
    uint32_t *leaving;   /* by router * radix + output port; NO_CHANNEL unless it joins routers */
    uint32_t *entry;     /* by endpoint: the channel that its packets enter by */
    uint32_t *exit;      /* by endpoint: the router that its packets leave from */
    uint32_t *receivers; /* by router: how many endpoints it delivers to */
} ChannelMap;

/* Free it whether or not this succeeds. The caller has bounded routers * radix. */
weft_status channel_map_build(const weft_topology *topology, ChannelMap *map, weft_error *error);
void channel_map_free(ChannelMap *map);

#endif
