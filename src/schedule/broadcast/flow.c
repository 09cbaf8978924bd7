/* The fewest steps. A draft with short paths is rerouted until they share no link. Where no draft
   can be, maximum flows find other senders, whose paths are longer but always fit. */
#include "schedule/broadcast/flow.h"

#include "core/error.h"
#include "schedule/broadcast/methods.h"
#include "schedule/broadcast/split.h"
#include "schedule/cost.h"

#include <stdlib.h>

/* Up to these sizes it pays to go on after a success. */
enum { NODES_FOR_EVERY_DRAFT = 1 << 14, NODES_FOR_BOTH_WAYS = 1 << 9 };

static const Costs steps_then_hops = {0};

static bool try_draft(const Wiring *wiring, DraftPlan plan, TransferList *best)
{
    TransferList draft = {0}, routed = {0};
    bool fits = flow_draft(wiring, plan, &draft) && flow_reroute(wiring, &draft, &routed);
    transfers_free(&draft);
    keep_cheaper(best, &routed, steps_then_hops);
    return fits;
}

static bool try_drafts(const Wiring *wiring, TransferList *best)
{
    static const unsigned spacings[] = {8, 3};
    const Lattice *lattice = wiring->lattice;
    unsigned longest = lattice->axes - 1;
    bool has_rival =
        longest > 0 && lattice->sides[longest - 1] * (lattice->ports + 1) > lattice->sides[longest];
    for (unsigned axis = longest + 1; axis-- > longest - has_rival;)
        for (size_t i = 0; i < COUNT_OF(spacings); i++) {
            if (best->steps > 0 && lattice->nodes > NODES_FOR_EVERY_DRAFT)
                return true;
            if (!try_draft(wiring, (DraftPlan){axis, spacings[i]}, best))
                return false;
        }
    return true;
}

static bool try_backward(const Wiring *wiring, unsigned effort, TransferList *best)
{
    TransferList found = {0}, shortened = {0};
    bool fits = flow_backward(wiring, effort, &found) && flow_reroute(wiring, &found, &shortened);
    keep_cheaper(best, &found, steps_then_hops);
    keep_cheaper(best, &shortened, steps_then_hops);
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
    while (fits && best->steps != bound && effort <= LAST_EFFORT)
        fits = try_backward(wiring, effort++, best);
    return fits;
}

bool build_flow(const Lattice *lattice, TransferList *list)
{
    uint32_t links = lattice->nodes * lattice->degree;
    Wiring wiring = {lattice, calloc(links, sizeof *wiring.far_end)};
    if (!wiring.far_end)
        return false;
    for (uint32_t link = 0; link < links; link++)
        wiring.far_end[link] =
            lattice_neighbour(lattice, link / lattice->degree, link % lattice->degree);
    bool fits = search(&wiring, list);
    free(wiring.far_end);
    return fits;
}
