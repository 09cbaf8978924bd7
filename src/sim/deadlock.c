/* Finds packets that can never move again. Each blocked VC lists what it waits for, any one of
   which would free it. A VC that waits for one that is not blocked will move in time, and so
   will those that wait for it; whatever is left is deadlocked. */
#include "core/array.h"
#include "core/error.h"
#include "sim/ranks.h"
#include "sim/stages.h"
#include "topology/topology.h"

#include <stdlib.h>

typedef struct Wait {
    uint64_t waiter, holder; /* packed channels */
    uint32_t waiter_flits;
    uint32_t holder_flits; /* with fewer than this, credits are on their way and the wait ends */
} Wait;

typedef struct Waits {
    Wait *items;
    size_t count, room;
    bool complete;
} Waits;

static uint64_t pack_channel(uint32_t subnet, uint32_t router, uint32_t port, uint32_t vc)
{
    return (uint64_t)subnet << 48 | (uint64_t)router << 16 | port << 8 | vc;
}

static SimChannel unpack_channel(uint64_t key)
{
    return (SimChannel){(uint32_t)(key >> 16), key >> 8 & 0xff, key & 0xff, (uint32_t)(key >> 48)};
}

static uint64_t channel_of(const Tile *tile, const InputVc *vc)
{
    const Port *port = port_of(vc, tile->sim->block_mask);
    return pack_channel(slot_of(tile, vc) % tile->sim->config.subnets, port->router, port->index,
                        input_index(vc));
}

static void add_wait(const Tile *tile, const InputVc *vc, uint64_t holder, uint32_t holder_flits,
                     Waits *waits)
{
    if (ARRAY_RESERVE(waits->items, waits->room, waits->count + 1))
        waits->items[waits->count++] =
            (Wait){channel_of(tile, vc), holder, vc->flits, holder_flits};
    else
        waits->complete = false;
}

/* A wait for `room` credits on an output VC. False if they are there or sure to come. */
static bool wait_for_room(const Tile *tile, const InputVc *vc, const OutputVc *output,
                          uint32_t room, Waits *waits)
{
    const Port *port = port_of(output, tile->sim->block_mask);
    if (output->credits >= room || tile->to_endpoint[block_index(tile, port)])
        return false;
    weft_link link = topology_output(tile->sim->topology, port->router, port->index);
    uint32_t subnet = slot_of(tile, vc) % tile->sim->config.subnets;
    add_wait(tile, vc, pack_channel(subnet, link.peer, link.port, output->index),
             buffer_of(tile, port) - room + 1, waits);
    return true;
}

/* False if one of the VCs is sure to open. */
static bool wait_for_vcs(const Tile *tile, const InputVc *vc, const Port *port, uint32_t vcs,
                         bool adaptive, Waits *waits)
{
    uint32_t room = room_needed(tile, vc, port, adaptive);
    for (; vcs; vcs &= vcs - 1) {
        const OutputVc *output = &port->vcs[__builtin_ctz(vcs)].output;
        if (output->owner)
            add_wait(tile, vc, channel_of(tile, owner_of(output)), 0, waits);
        else if (port->held & vcs & -vcs || !wait_for_room(tile, vc, output, room, waits))
            return false;
    }
    return true;
}

static bool wait_for_any_hop(Tile *tile, const Request *request, Waits *waits)
{
    const Sim *sim = tile->sim;
    const InputVc *vc = request->vc;
    if (!request->chooses_again)
        return wait_for_vcs(tile, vc, request->output, request->vcs, false, waits);
    const uint32_t *masks = sim->vc_masks[front_packet(tile, vc)->kind];
    const weft_hop *hops = tile->worker->hops;
    for (unsigned i = candidates_of(tile, vc); i-- > 0;)
        if (!wait_for_vcs(tile, vc, sibling_port(sim, port_of(vc, sim->block_mask), hops[i].port),
                          masks[hops[i].vc_set], is_adaptive(sim, hops[i]), waits))
            return false;
    return true;
}

static bool has_lingered(const Tile *tile, const InputVc *vc, uint32_t patience)
{
    return (uint32_t)tile->sim->now - record_at(tile, vc->first)->since >= patience;
}

static void list_waits(Tile *tile, uint32_t patience, Waits *waits)
{
    for (size_t i = 0; i < tile->requests.count; i++) {
        const Request *request = &tile->requests.items[i];
        size_t before = waits->count;
        if (has_lingered(tile, request->vc, patience) && !wait_for_any_hop(tile, request, waits))
            waits->count = before;
    }
    for (uint32_t i = 0; i < tile->router_blocks; i++) {
        const Port *port = block_at(tile, i);
        for (uint32_t held = port->held; held; held &= held - 1) {
            const OutputVc *output = &port->vcs[__builtin_ctz(held)].output;
            const InputVc *vc = owner_of(output);
            if (output->owner && vc->flits && has_lingered(tile, vc, patience))
                wait_for_room(tile, vc, output, 1, waits);
        }
    }
}

static int compare_waits(const void *left, const void *right)
{
    const Wait *a = left, *b = right;
    if (a->waiter != b->waiter)
        return a->waiter < b->waiter ? -1 : 1;
    return (a->holder > b->holder) - (a->holder < b->holder);
}

#define NONE SIZE_MAX

/* A blocked VC is known by the index of its first wait. */
static size_t find_waiter(const Waits *waits, uint64_t channel)
{
    size_t low = 0, high = waits->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (waits->items[middle].waiter < channel)
            low = middle + 1;
        else
            high = middle;
    }
    return low < waits->count && waits->items[low].waiter == channel ? low : NONE;
}

/* Beside each wait. The last three describe its waiter, and only in that one's first wait. */
typedef struct Link {
    size_t waiter, holder;
    size_t next_on_holder;
    size_t first_on_it, next_freed;
    bool moves;
} Link;

static void free_waiter(Link *links, size_t waiter, size_t *freed)
{
    if (links[waiter].moves)
        return;
    links[waiter].moves = true;
    links[waiter].next_freed = *freed;
    *freed = waiter;
}

static void mark_those_that_move(const Waits *waits, Link *links)
{
    size_t freed = NONE;
    for (size_t i = 0; i < waits->count; i++)
        links[i].first_on_it = NONE;
    for (size_t i = 0; i < waits->count; i++) {
        const Wait *wait = &waits->items[i];
        size_t holder = links[i].holder = find_waiter(waits, wait->holder);
        links[i].waiter = i > 0 && wait[-1].waiter == wait->waiter ? links[i - 1].waiter : i;
        if (holder == NONE || waits->items[holder].waiter_flits < wait->holder_flits) {
            free_waiter(links, links[i].waiter, &freed);
        } else {
            links[i].next_on_holder = links[holder].first_on_it;
            links[holder].first_on_it = i;
        }
    }
    while (freed != NONE) {
        size_t holder = freed;
        freed = links[holder].next_freed;
        for (size_t i = links[holder].first_on_it; i != NONE; i = links[i].next_on_holder)
            free_waiter(links, links[i].waiter, &freed);
    }
}

/* Who waits for the owner of an output VC really waits for the channel that the VC leads to. */
static size_t next_channel(const Waits *waits, const Link *links, size_t waiter)
{
    size_t holder = links[waiter].holder;
    return waits->items[waiter].holder_flits == 0 ? links[holder].holder : holder;
}

static weft_status trace_cycle(const Waits *waits, const Link *links, SimChannel **cycle,
                               size_t *length, weft_error *error)
{
    size_t start = 0;
    while (start < waits->count && links[links[start].waiter].moves)
        start++;
    if (start == waits->count)
        return WEFT_OK;
    /* Every stuck VC waits for another, so this many steps end inside a cycle. */
    for (size_t i = 0; i < waits->count; i++)
        start = links[start].holder;
    start = next_channel(waits, links, start);
    size_t count = 1, lowest = start;
    for (size_t at = start; (at = next_channel(waits, links, at)) != start; count++)
        lowest = earlier_of(lowest, at);
    *cycle = malloc(count * sizeof **cycle);
    if (!*cycle)
        return NO_MEMORY(error);
    for (size_t at = lowest; *length < count; at = next_channel(waits, links, at))
        (*cycle)[(*length)++] = unpack_channel(waits->items[at].waiter);
    return WEFT_OK;
}

weft_status sim_find_deadlock(Sim *sim, uint32_t patience, SimChannel **cycle, size_t *length,
                              weft_error *error)
{
    Waits waits = {.complete = true};
    *cycle = NULL;
    *length = 0;
    for (uint32_t i = 0; i < sim->tile_count; i++)
        list_waits(&sim->tiles[i], patience, &waits);
    void *items = waits.items;
    bool complete = ranks_gather(sim, &items, &waits.count, sizeof(Wait), waits.complete);
    waits.items = items;
    Link *links = complete ? calloc(waits.count + 1, sizeof *links) : NULL;
    weft_status status = ranks_agree(sim, links != NULL) ? WEFT_OK : NO_MEMORY(error);
    if (links && status == WEFT_OK && waits.count > 0) {
        qsort(waits.items, waits.count, sizeof(Wait), compare_waits);
        mark_those_that_move(&waits, links);
        status = trace_cycle(&waits, links, cycle, length, error);
    }
    free(links);
    free(waits.items);
    return status;
}
