/* The toll routing on a HyperX: DimWAR's paths, after a first hop that may be in any dimension. */
#include "side_steps.h"
#include "toll.h"

enum { AT_SOURCE, IN_ORDER, STEPPED_ASIDE, PHASE_COUNT };

/* A hop out of order takes the first of three VCs, a side step the second and the hop after it the
   third. Any other hop may take each VC that is not below the last one's or above the next one's.
 */
typedef enum VcSet { OUT_OF_ORDER, FIRST_ASIDE, ASIDE, BACK, DIRECT, SET_COUNT } VcSet;

static uint32_t vc_mask(const weft_routing *routing, unsigned set, unsigned vcs)
{
    static const Shares shares[SET_COUNT] = {[OUT_OF_ORDER] = {0, 0},
                                             [FIRST_ASIDE] = {0, 1},
                                             [ASIDE] = {1, 1},
                                             [BACK] = {2, 2},
                                             [DIRECT] = {1, 2}};
    static const Shares in_one_dimension[SET_COUNT] = {[BACK] = {1, 1}};
    const Shares *table = routing->topology->dimensions > 1 ? shares : in_one_dimension;
    return set < SET_COUNT ? vcs_of_shares(routing, table[set], vcs) : 0;
}

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    routing->vcs_needed = routing->topology->dimensions > 1 ? 3 : 2;
    routing->phase_count = PHASE_COUNT;
    return toll_create(routing, arguments, error);
}

/* The next dimension's direct hop and side steps, and at the source later dimensions' direct hops.
 */
static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const weft_hyperx *shape = &network_of(routing)->hyperx;
    bool first = at->phase == AT_SOURCE, stepped = at->phase == STEPPED_ASIDE;
    const weft_hop direct = {.vc_set = first     ? WEFT_ANY_VC
                                       : stepped ? BACK
                                                 : DIRECT,
                             .phase = IN_ORDER};
    const weft_hop aside = {
        .vc_set = first ? FIRST_ASIDE : ASIDE, .phase = STEPPED_ASIDE, .detour = 1};
    const weft_hop out_of_order = {.vc_set = OUT_OF_ORDER, .phase = IN_ORDER};
    unsigned count = hops_in_order(shape, at, direct, stepped ? NULL : &aside, hops);
    for (uint32_t i = 1; first && i < shape->dimension_count; i++)
        if (shape->dimensions[i].first_port > hops[0].port)
            count += hops_along(&shape->dimensions[i], at, out_of_order, NULL, hops + count);
    return count;
}

const weft_routing_descriptor hyperx_toll_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "toll",
              "weft's own: at each hop, the least latency plus a toll on queues", toll_parameters,
              "hyperx"},
    .create = create,
    .candidates = candidates,
    .vc_mask = vc_mask,
    .choose = direct_or_aside,
};
