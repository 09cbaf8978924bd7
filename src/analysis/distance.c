#include "analysis/distance.h"

#include "core/error.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define UNREACHED UINT32_MAX

typedef struct Survey {
    uint32_t *hops, *queue; /* by router */
    uint32_t origin;
    double sum, farthest; /* from the origin to all endpoints */
} Survey;

static void survey_from(const ChannelMap *map, uint32_t origin, Survey *survey)
{
    uint32_t queued = 1, endpoints = 0;
    memset(survey->hops, 0xff, map->topology->routers * sizeof *survey->hops);
    survey->hops[origin] = 0;
    survey->origin = survey->queue[0] = origin;
    survey->sum = 0;
    for (uint32_t done = 0; done < queued; done++) {
        uint32_t router = survey->queue[done], hops = survey->hops[router];
        endpoints += map->receivers[router];
        survey->sum += (double)hops * map->receivers[router];
        if (map->receivers[router])
            survey->farthest = hops;
        for (uint32_t port = 0; port < map->radix; port++) {
            uint32_t channel = map->leaving[router * map->radix + port];
            if (channel == NO_CHANNEL || survey->hops[channel / map->radix] != UNREACHED)
                continue;
            survey->hops[channel / map->radix] = hops + 1;
            survey->queue[queued++] = channel / map->radix;
        }
    }
    if (endpoints < map->topology->endpoints)
        survey->sum = NAN;
}

static Distances survey_all(const ChannelMap *map, Survey *survey)
{
    double endpoints = map->topology->endpoints, sum = 0, diameter = 0;
    for (uint32_t source = 0; source < map->topology->endpoints; source++) {
        if (map->entry[source] / map->radix != survey->origin)
            survey_from(map, map->entry[source] / map->radix, survey);
        /* In a one-way network an endpoint is some way from itself. */
        sum += survey->sum - survey->hops[map->exit[source]];
        diameter = fmax(diameter, survey->farthest);
    }
    if (isnan(sum))
        return (Distances){NAN, NAN};
    return (Distances){diameter, endpoints > 1 ? sum / (endpoints * (endpoints - 1)) : 0};
}

weft_status distances_find(const ChannelMap *map, Distances *distances, weft_error *error)
{
    uint32_t routers = map->topology->routers;
    uint32_t *space = calloc(routers, 2 * sizeof *space);
    if (!space)
        return NO_MEMORY(error);
    Survey survey = {.hops = space, .queue = space + routers, .origin = UNREACHED};
    *distances = survey_all(map, &survey);
    free(space);
    return WEFT_OK;
}
