/* Finds for each step the shortest limit on a path's length under which negotiation succeeds. */
#include "schedule/broadcast/flow.h"
#include "schedule/broadcast/negotiation.h"

enum { MOST_RISES = 8, FEW_PATHS = 64 };
enum { MOST_SHORTENING = 1 << 22 }; /* links searched for a step, after which no attempt starts */

/* Raises the limit ever faster, unless many paths stay stuck whatever it is. */
static bool settle_at_all(Negotiation *negotiation)
{
    uint32_t limit = negotiation_longest(negotiation), stuck_before = UINT32_MAX;
    for (uint32_t rise = 1; rise <= MOST_RISES; limit += (rise++ + 1) / 2) {
        if (negotiation_settle(negotiation, limit))
            return true;
        uint32_t stuck = negotiation_waiting(negotiation);
        if (stuck > FEW_PATHS && stuck > stuck_before / 3 * 2)
            break;
        stuck_before = stuck;
    }
    return false;
}

/* A failed attempt spoils the paths, so each success is written over the one before. */
static bool write_shortest(Negotiation *negotiation, const Patience *patience, TransferList *list)
{
    size_t count = list->count, path_node_count = list->path_node_count;
    uint64_t enough = patience->searched + MOST_SHORTENING;
    uint32_t longest;
    list->steps++;
    do {
        list->count = count;
        list->path_node_count = path_node_count;
        if (!negotiation_write(negotiation, list))
            return false;
        longest = negotiation_longest(negotiation);
    } while (patience->searched < enough &&
             negotiation_settle(negotiation, longest - 1 - longest / 64));
    return true;
}

bool flow_reroute(const Wiring *wiring, const TransferList *draft, TransferList *list)
{
    Negotiation *negotiation = negotiation_create(wiring);
    bool fits = negotiation != NULL;
    for (size_t first = 0, end = 0; fits && first < draft->count; first = end) {
        while (end < draft->count && draft->transfers[end].step == draft->transfers[first].step)
            end++;
        negotiation_start(negotiation, draft, first, end);
        if (!settle_at_all(negotiation)) {
            transfers_free(list);
            break;
        }
        fits = write_shortest(negotiation, wiring->patience, list);
    }
    negotiation_destroy(negotiation);
    return fits;
}
