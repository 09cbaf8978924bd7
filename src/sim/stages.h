/* The stages of a cycle. Each is one loop over the VCs or events that have work, and no outcome
   depends on the order of that loop. */
#ifndef WEFT_SIM_STAGES_H
#define WEFT_SIM_STAGES_H

#include "routing/routing.h"
#include "sim/order.h"
#include "sim/tile.h"

/* One cycle of each router. */
void pipelined_cycle(Tile *tile);
void ideal_cycle(Tile *tile);

/* warming.c: what the cycles up to `end` will use, or the packets that arrive in the next one. */
void warm_window(const Tile *tile, uint64_t end);
void warm_next_cycle(const Tile *tile);

/* arrivals.c */
void receive_credits(Tile *tile, Bag *bag);
void receive_bodies(Tile *tile, Bag *bag);
void receive_heads(Tile *tile, Bag *bag);

/* sources.c */
void start_sources(Tile *tile);
void ring_alarms(Tile *tile);
uint64_t next_alarm(const Tile *tile);
uint64_t batch_left(const Tile *tile, const Source *source);
void wake_source(Tile *tile, Source *source);

/* Gives an idle source its next packet. Failing that, returns whether it must stay awake. */
bool take_packet(Tile *tile, Source *source);

/* Stamps and counts the source's packet, and copies it to where it starts its way. */
void launch_packet(Tile *tile, Source *source, weft_packet *copy);

/* Queues a reply or a driven packet, which may leave in cycle `ready`. */
void queue_packet(Tile *tile, Source *source, weft_packet packet, uint64_t tag, uint64_t created,
                  uint64_t ready);

/* The first source of the endpoint that injects into a router's port, or of any endpoint in this
   process. The latter also finds the tile. */
Source *sources_behind(const Tile *tile, const Port *port);
Source *find_sources(const Sim *sim, uint32_t endpoint, Tile **tile);

/* injection.c */
void inject_flits(Tile *tile);

/* route.c */
void route_heads(Tile *tile);
void finish_slow_routing(Tile *tile);
void choose_again(Tile *tile);

/* The hops open to a head that is not at its target, in the worker's `hops`. */
unsigned candidates_of(Tile *tile, const InputVc *vc);

/* Leaves in the worker's `hops` the adaptive ones that have a VC to give or, if there are none,
   such escape hops, and in `open` those VCs. */
unsigned open_candidates(Tile *tile, Request *request, uint32_t *open);

/* Applies a hop that was chosen again, once it is granted. */
void commit_hop(Tile *tile, const Request *request);

HOT bool is_adaptive(const Sim *sim, weft_hop hop)
{
    return routing_set_is_adaptive(sim->config.routing, hop.vc_set);
}

/* vc_allocation.c */
void allocate_vcs(Tile *tile);
void finish_slow_grants(Tile *tile);

/* The credits that a VC of `output` needs before a packet may have it. */
HOT uint32_t room_for(const Tile *tile, const Port *output, uint32_t flits, bool adaptive)
{
    const SimRouter *router = &tile->sim->config.router;
    if (router->wait_for_tail_credit)
        return buffer_of(tile, output);
    if (router->cut_through || adaptive)
        return (uint32_t)earlier_of(flits, buffer_of(tile, output));
    return router->vc_needs_credit;
}

HOT uint32_t room_needed(const Tile *tile, const InputVc *vc, const Port *output, bool adaptive)
{
    return room_for(tile, output, front_packet(tile, vc)->flits, adaptive);
}

/* Those of `vcs` that no packet holds and that have `room` credits. */
HOT uint32_t open_vcs(const Port *output, uint32_t vcs, uint32_t room)
{
    uint32_t open = vcs & ~output->held;
    for (uint32_t rest = room ? open : 0; rest; rest &= rest - 1)
        open ^= rest & -rest & -(uint32_t)(output->vcs[__builtin_ctz(rest)].output.credits < room);
    return open;
}

/* The higher wins. */
uint32_t packet_priority(const Tile *tile, const weft_packet *packet, uint32_t here_since);
uint32_t priority_of(const Tile *tile, const InputVc *vc);

/* switch_plain.c and switch_general.c: move the winners from `ready` to the worker's list. */
void allocate_switch_plain(Tile *tile);
void allocate_switch_general(Tile *tile);
void share_channels(Tile *tile); /* of the ideal router */

/* traversal.c. Within a cycle, a flit crosses the switch in the step after its grant. */
void move_flits(Tile *tile, bool last_step);

/* Posts the delivery of a packet whose tail has left, for the end of cycle `due`. */
void post_delivery(Tile *tile, const Port *port, const Record *record, uint64_t due);

/* deliveries.c: packets whose tails arrive in cycle `arrival`. */
void deliver_packets(Tile *tile, Bag *bag, uint64_t arrival);

/* hooks.c */
void run_opening_hooks(Tile *tile, Slot *slot);
void announce_launch(Tile *tile, const Port *endpoint_port, const weft_packet *packet);
void announce_head(Tile *tile, InputVc *vc, const Port *output);
void announce_tail(Tile *tile, InputVc *vc, const Port *output);

/* Returns for how long the routing holds back the flit's credit. */
uint32_t announce_flit(Tile *tile, const InputVc *vc, const Port *output, uint64_t departure);
void publish_snapshot(Tile *tile);

/* view.c */

/* A router's part of the snapshot that holds now, in the subnet of `slot`. */
uint16_t *snapshot_entries(const Tile *tile, uint32_t router, uint32_t slot);

HOT weft_router view_as(Tile *tile, uint32_t slot, uint32_t router)
{
    weft_router view = {.id = router, .now = tile->now, .tile = tile, .slot = slot};
    if (tile->router_data) {
        view.data = tile->router_data + slot * tile->sim->router_stride;
        view.port_data = tile->port_data + slot * tile->sim->ports_stride;
    }
    return view;
}

HOT weft_router view_of(Tile *tile, uint32_t slot)
{
    return view_as(tile, slot, block_at(tile, slot * tile->sim->radix.value)->router);
}

HOT weft_router view_around(Tile *tile, const Port *port)
{
    return view_as(tile, slot_of(tile, port), port->router);
}

/* probes.c: what is measured only on request. */
void watch_flit(Tile *tile, const InputVc *vc, const Port *output);
bool has_vcs_in_use(const Tile *tile);
void sample_vc_occupancy(Tile *tile);
SimBin *series_bin(Tile *tile, uint64_t cycle);
enum { OCCUPANCY_PERIOD = 7 };

/* tally.c */
void forget_measured(Worker *worker);

HOT void spread_add(SimSpread *spread, uint64_t value)
{
    spread->sum += value;
    spread->least = earlier_of(spread->least, value);
    spread->most = later_of(spread->most, value);
}

HOT void count_packet(SimCount *count, const weft_packet *packet)
{
    count->packets++;
    count->flits += packet->flits;
}

/* Whether packets are created only when the source lets them go, so that it has no backlog. */
HOT bool is_closed(const SimClass *traffic)
{
    return traffic->batch || traffic->window;
}

HOT bool is_measured(const Sim *sim, const weft_packet *packet)
{
    return packet->measured == sim->window.generation;
}

HOT unsigned class_of(const Sim *sim, const weft_packet *packet)
{
    return sim->config.kinds[packet->kind].traffic_class;
}

#endif
