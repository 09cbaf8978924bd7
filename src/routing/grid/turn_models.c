/* The turn models of Glass and Ni (1992) and Chiu (2000), on shortest paths. Each forbids enough
   turns to need only one VC. East is up dimension 0. */
#include "core/error.h"
#include "routing/choice.h"
#include "routing/grid/steps.h"

enum { PORT_EAST, PORT_WEST };
enum { PHASE_SOURCE_COLUMN, PHASE_MOVED_EAST, ODD_EVEN_PHASES };

static weft_status create_flat(weft_routing *routing, const weft_arguments *arguments,
                               weft_error *error)
{
    (void)arguments;
    if (routing->topology->dimensions != 2)
        return BAD_INPUT(error, "%s needs a mesh of two dimensions; negative-first takes any",
                         routing->descriptor->about.name);
    return WEFT_OK;
}

static weft_status create_odd_even(weft_routing *routing, const weft_arguments *arguments,
                                   weft_error *error)
{
    routing->phase_count = ODD_EVEN_PHASES;
    return create_flat(routing, arguments, error);
}

static unsigned west_first(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    unsigned count = productive_hops(leg_at(routing, at), WEFT_ANY_VC, hops);
    return hops[0].port == PORT_WEST ? 1 : count;
}

static unsigned negative_first(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    unsigned count = productive_hops(leg_at(routing, at), WEFT_ANY_VC, hops), negative = 0;
    for (unsigned i = 0; i < count; i++)
        if (hops[i].port % 2)
            hops[negative++] = hops[i];
    return negative ? negative : count;
}

/* No packet turns out of the east in an even column, or into the west in an odd one. */
static unsigned odd_even(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    Leg leg = leg_at(routing, at);
    unsigned count = productive_hops(leg, WEFT_ANY_VC, hops);
    if (count == 1)
        return 1;
    uint32_t column = grid_coordinate(leg.grid, leg.here, 0);
    bool odd = column % 2;
    if (hops[0].port == PORT_WEST)
        return odd ? 1 : 2;
    hops[0].phase = PHASE_MOVED_EAST;
    if (odd && column + 1 == grid_coordinate(leg.grid, leg.there, 0)) {
        hops[0] = hops[1]; /* the last column that it may turn in */
        return 1;
    }
    return odd || at->phase == PHASE_SOURCE_COLUMN ? 2 : 1;
}

const weft_routing_descriptor west_first_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "west-first",
              "turn model: all westward hops, then adaptive; 1 VC", NULL, "mesh"},
    .create = create_flat,
    .candidates = west_first,
    .choose = choose_least_occupied,
};

const weft_routing_descriptor negative_first_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "negative-first",
              "turn model: adaptive downwards, then adaptive upwards; 1 VC", NULL,
              "mesh|hypercube"},
    .candidates = negative_first,
    .choose = choose_least_occupied,
};

const weft_routing_descriptor odd_even_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "odd-even",
              "turn model: the turns allowed depend on the column; 1 VC", NULL, "mesh"},
    .create = create_odd_even,
    .candidates = odd_even,
    .choose = choose_least_occupied,
};
