/* The memory that tiles and workers run with: wheels, lists and optional state. */
#include "core/error.h"
#include "sim/arena.h"
#include "sim/build.h"
#include "sim/history.h"
#include "sim/stages.h"
#include "topology/topology.h"

#include <stdlib.h>

static weft_link link_of_block(const Tile *tile, uint32_t block, bool output)
{
    const Sim *sim = tile->sim;
    uint32_t router = tile->routers[block / sim->radix.value / sim->config.subnets];
    return (output ? topology_output : topology_input)(sim->topology, router,
                                                       block % sim->radix.value);
}

static uint64_t flit_interval(weft_link link)
{
    const double one = 1 << PACE_BITS, slowest = 1e-6;
    if (link.kind == WEFT_NO_LINK)
        return 0;
    return (uint64_t)(one / (link.rate > slowest ? link.rate : slowest) + 0.5);
}

static bool add_paces(Tile *tile)
{
    tile->paces = calloc(tile->block_count + 1, sizeof *tile->paces);
    for (uint32_t i = 0; tile->paces && i < tile->router_blocks; i++) {
        tile->paces[i].flit_interval = 1 << PACE_BITS;
        if (!tile->sim->slow_links)
            continue;
        tile->paces[i].flit_interval = flit_interval(link_of_block(tile, i, true));
        weft_link in = link_of_block(tile, i, false);
        if (in.kind == WEFT_ENDPOINT_LINK) {
            uint32_t far_end = partner_id(block_at(tile, i), block_at(tile, i)->to_upstream);
            tile->paces[far_end >> tile->sim->block_shift].flit_interval = flit_interval(in);
        }
    }
    return tile->paces != NULL;
}

static Arbiter *make_arbiters(const Tile *tile, uint32_t speedup)
{
    size_t count = (size_t)tile->router_blocks * speedup;
    Arbiter *arbiters = calloc(count + 1, sizeof *arbiters);
    for (size_t i = 0; arbiters && i < count; i++)
        arbiters[i] = (Arbiter){.index = (uint16_t)(i % (tile->sim->radix.value * speedup)),
                                .last = UINT16_MAX,
                                .last_vc = UINT8_MAX};
    return arbiters;
}

/* Room for one more than `count`, for appends that write before they decide. Lists are not
   cleared, so only the part in use takes memory. */
static void *list_for(size_t count, size_t size, bool wanted, bool *complete)
{
    void *list = wanted ? malloc((count + 1) * size) : NULL;
    *complete &= list || !wanted;
    return list;
}

static void *array_for(size_t count, size_t size, bool wanted, bool *complete)
{
    void *array = wanted ? calloc(count * size + 1, 1) : NULL;
    *complete &= array || !wanted;
    return array;
}

bool equip_tile(Tile *tile)
{
    const Sim *sim = tile->sim;
    const SimRouter *router = &sim->config.router;
    bool ok = true, exchanges = sim->closed_loop || sim->config.driven;
    for (uint32_t i = 0; i < sim->config.class_count; i++)
        exchanges |= is_closed(&sim->config.classes[i]);

    tile->wheel = array_for(sim->wheel_mask + 1, sizeof(Slot), true, &ok);
    tile->ahead = list_for(2 * (sim->wheel_mask + 1), sizeof(Slot *), true, &ok);
    tile->awake.items = list_for(tile->source_count, sizeof(uint32_t), true, &ok);
    tile->backlogs = array_for(tile->source_count, sizeof(Backlog), true, &ok);
    tile->exchanges = array_for(tile->source_count, sizeof(Exchange), exchanges, &ok);
    tile->link_flits =
        array_for(tile->block_count, sizeof(uint64_t), sim->config.probes.link_load, &ok);
    tile->router_data = array_for(tile->slots, sim->router_stride, sim->ordered, &ok);
    tile->port_data = array_for(tile->slots, sim->ports_stride, sim->ordered, &ok);
    tile->notices_sent = array_for(tile->slots, sizeof(uint32_t), true, &ok);
    if (sim->general_switch) {
        tile->input_arbiters = make_arbiters(tile, router->input_speedup);
        tile->output_arbiters = make_arbiters(tile, router->output_speedup);
        ok &= tile->input_arbiters && tile->output_arbiters;
    }
    if (!ok || !add_history(tile) || ((sim->paced || sim->watched) && !add_paces(tile)))
        return false;
    for (uint32_t i = 0; i < 2 * (sim->wheel_mask + 1); i++)
        tile->ahead[i] = &tile->wheel[i & sim->wheel_mask];
    start_sources(tile);
    return true;
}

void release_tile(Tile *tile)
{
    void *owned[] = {tile->buffers,       tile->to_endpoint,    tile->wheel,
                     tile->heads.items,   tile->ready.items,    tile->requests.items,
                     tile->routing.items, tile->granting.items, tile->awake.items,
                     tile->backlogs,      tile->exchanges,      tile->link_flits,
                     tile->router_data,   tile->port_data,      tile->notices_sent,
                     tile->paces,         tile->input_arbiters, tile->output_arbiters,
                     tile->records,       tile->ahead,          tile->history};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
}

bool equip_worker(Sim *sim, Worker *worker)
{
    size_t vcs = 0, slots = 1, marks = 1;
    for (uint32_t i = 0; i < sim->tile_count; i++) {
        vcs = later_of(vcs, (size_t)sim->tiles[i].block_count * sim->config.router.vcs);
        marks = later_of(marks, mark_words(&sim->tiles[i]));
        slots = later_of(slots, sim->tiles[i].slots + 1);
    }
    const size_t buckets = (size_t)sim->config.class_count * SIM_LATENCY_BUCKETS;
    const size_t bids = sim->general_switch ? vcs : 0;
    bool ok = true;
    *worker = (Worker){.pool.depot = &sim->depot};
    worker->outboxes[0] = array_for(sim->partition.tiles, sizeof(Slot), true, &ok);
    worker->outboxes[1] = array_for(sim->partition.tiles, sizeof(Slot), true, &ok);
    worker->winners.items = list_for(vcs, sizeof(InputVc *), true, &ok);
    worker->granted.items = list_for(vcs, sizeof(InputVc *), true, &ok);
    worker->winning_heads = list_for(vcs, sizeof(InputVc *), true, &ok);
    worker->clashes = list_for(vcs, sizeof(Clash), true, &ok);
    worker->refilled = list_for(vcs, sizeof(OutputVc *), true, &ok);
    worker->bidders = list_for(vcs, sizeof(Bidder), true, &ok);
    worker->speculating.items = list_for(bids, sizeof(Request), true, &ok);
    worker->bids = list_for(bids, sizeof(Bid), true, &ok);
    worker->bid_offers = list_for(bids, sizeof(Bid), true, &ok);
    worker->bid_matches = list_for(bids, sizeof(Bid), true, &ok);
    worker->group_starts = array_for(slots, sizeof(uint32_t), true, &ok);
    worker->marks = array_for(marks, sizeof(uint64_t), true, &ok);
    worker->histograms = array_for(buckets, sizeof(uint64_t), true, &ok);
    forget_measured(worker);
    return ok;
}

void release_worker(Worker *worker)
{
    void *owned[] = {worker->outboxes[0],   worker->outboxes[1],
                     worker->winners.items, worker->granted.items,
                     worker->winning_heads, worker->clashes,
                     worker->refilled,      worker->speculating.items,
                     worker->bidders,       worker->bids,
                     worker->bid_offers,    worker->bid_matches,
                     worker->group_starts,  worker->marks,
                     worker->histograms,    worker->turns,
                     worker->ordered,       worker->bins,
                     worker->deliveries,    worker->steps};
    for (size_t i = 0; i < COUNT_OF(owned); i++)
        free(owned[i]);
    pool_release(&worker->pool);
    arena_release(worker->arena);
}
