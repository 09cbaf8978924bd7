/* The fewest steps. A draft with short paths is rerouted until they share no link. Where no draft
   can be, maximum flows find other senders, whose paths are longer but always fit. */
#include "schedule/broadcast/flow.h"

#include "core/error.h"
#include "schedule/broadcast/methods.h"
#include "schedule/broadcast/split.h"
#include "schedule/cost.h"

#include <stdlib.h>

/* Up to these sizes it is cheap to try more than is needed. */
enum { NODES_FOR_EVERY_DRAFT = 1 << 13, NODES_FOR_BOTH_WAYS = 1 << 9 };
/* Above this, routing full steps takes too long. */
enum { LINKS_FOR_FULL_STEPS = 1 << 18 };

static const Costs steps_then_hops = {0};
static const Spacing spacings[] = {{32, 2}, {8, 2}, {3, 0.75}};

static bool try_draft(const Wiring *wiring, DraftPlan plan, TransferList *best)
{
    TransferList draft = {0}, routed = {0};
    if (wiring->patience->ended)
        return true;
    bool fits = flow_draft(wiring, plan, &draft) && flow_reroute(wiring, &draft, &routed);
    transfers_free(&draft);
    keep_cheaper(best, &routed, steps_then_hops);
    return fits;
}

static bool try_drafts(const Wiring *wiring, TransferList *best)
{
    const Lattice *lattice = wiring->lattice;
    unsigned longest = lattice->axes - 1;
    bool thorough = lattice->nodes <= NODES_FOR_EVERY_DRAFT;
    bool eased = (uint64_t)lattice->nodes * lattice->degree > LINKS_FOR_FULL_STEPS;
    bool has_rival = thorough && longest > 0 &&
                     lattice->sides[longest - 1] * (lattice->ports + 1) > lattice->sides[longest];
    for (size_t i = 0; i < (thorough ? COUNT_OF(spacings) : 1); i++)
        for (unsigned axis = longest - has_rival; axis <= longest; axis++)
            if (!try_draft(wiring, (DraftPlan){axis, spacings[i], .eased = eased}, best))
                return false;
    return true;
}

/* Only the last step is hard to pack, so a draft may do better for those before it. */
static bool try_backward(const Wiring *wiring, unsigned effort, TransferList *best)
{
    TransferList found = {0}, shortened = {0};
    bool fits = flow_backward(wiring, effort, &found) && flow_reroute(wiring, &found, &shortened);
    keep_cheaper(&found, &shortened, steps_then_hops);
    if (fits && found.steps > 1)
        fits = try_draft(
            wiring, (DraftPlan){wiring->lattice->axes - 1, spacings[0], .ending = &found}, best);
    keep_cheaper(best, &found, steps_then_hops);
    return fits;
}

static bool search(const Wiring *wiring, TransferList *best)
{
    enum { LEAST_EFFORT = 2, LAST_EFFORT = 6 };
    const Lattice *lattice = wiring->lattice;
    unsigned bound = split_rounds(lattice->nodes, lattice->ports), effort = LEAST_EFFORT;
    bool fits = try_drafts(wiring, best);
    if (fits && lattice->nodes <= NODES_FOR_BOTH_WAYS)
        fits = try_backward(wiring, effort++, best);
    while (fits && best->steps != bound && effort <= LAST_EFFORT && !wiring->patience->ended)
        fits = try_backward(wiring, effort++, best);
    return fits;
}

bool search_flow(const Lattice *lattice, Patience *patience, TransferList *list)
{
    uint32_t links = lattice->nodes * lattice->degree;
    Wiring wiring = {lattice, calloc(links, sizeof *wiring.far_end), patience};
    if (!wiring.far_end)
        return false;
    for (uint32_t link = 0; link < links; link++)
        wiring.far_end[link] =
            lattice_neighbour(lattice, link / lattice->degree, link % lattice->degree);
    bool fits = search(&wiring, list);
    free(wiring.far_end);
    return fits;
}
