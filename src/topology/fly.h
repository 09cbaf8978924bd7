/* The k-ary n-fly. Routers are numbered stage by stage, and links run one way. */
#ifndef WEFT_TOPOLOGY_FLY_H
#define WEFT_TOPOLOGY_FLY_H

#include <weft/divide.h>

enum { FLY_MAX_STAGES = 30 };

typedef struct Fly {
    uint32_t stages;
    weft_divisor k, stage_routers;
    weft_divisor weights[FLY_MAX_STAGES]; /* of the position's digit that leaving a stage sets */
} Fly;

#endif
