/* The k-ary n-fly. Routers are numbered stage by stage, and links run one way. */
#ifndef WEFT_TOPOLOGY_FLY_H
#define WEFT_TOPOLOGY_FLY_H

#include "core/divide.h"

enum { FLY_MAX_STAGES = 30 };

typedef struct Fly {
    uint32_t stages;
    Divisor k, stage_routers;
    Divisor weights[FLY_MAX_STAGES]; /* of the digit of the position that leaving a stage sets */
} Fly;

#endif
