/* What a router can know of a port beyond its credits: its net queue, which leaves out the flits
   and credits that are merely on the wire (Won et al. 2015), and how a group mate's global port
   looked when word of it set out. */
#ifndef WEFT_ROUTING_HIGH_RADIX_PORT_WATCH_H
#define WEFT_ROUTING_HIGH_RADIX_PORT_WATCH_H

#include "legs.h"
#include "wire_log.h"

/* The first member of the data of a routing that watches ports. */
typedef struct Watch {
    Network network;
    uint32_t word_mask;
    uint32_t extra_window; /* cycles beyond the round trip on the wire that count as flight */
    uint32_t lateness;     /* the age of news from a group mate; 0 if it is read as it is */
    uint32_t first_global_port, past_offset, past_mask;
} Watch;

/* A global port's occupancy at the start of each recent cycle up to `changed`. */
typedef struct PastOccupancy {
    uint64_t changed;
    uint32_t present;
    uint32_t past[];
} PastOccupancy;

typedef struct Reading {
    uint32_t occupancy, queue;
} Reading;

static inline WireLog *wire_log_of(const weft_routing *routing, const weft_router *router,
                                   uint32_t port)
{
    return (WireLog *)((char *)router->port_data + (size_t)port * routing->port_bytes);
}

static inline PastOccupancy *past_of(const weft_routing *routing, const weft_router *router,
                                     uint32_t port)
{
    const Watch *watch = routing->data;
    return (PastOccupancy *)((char *)wire_log_of(routing, router, port) + watch->past_offset);
}

static inline void note_occupancy(const weft_routing *routing, const weft_router *router,
                                  uint32_t port, int change)
{
    uint32_t mask = ((const Watch *)routing->data)->past_mask;
    PastOccupancy *log = past_of(routing, router, port);
    uint64_t cycle = router->now - log->changed > mask ? router->now - mask : log->changed + 1;
    for (; cycle <= router->now; cycle++)
        log->past[cycle & mask] = log->present;
    log->changed = router->now;
    log->present += (uint32_t)change;
}

static inline uint32_t watch_flit(const weft_routing *routing, weft_router *router,
                                  uint32_t in_port, uint32_t out_port, uint64_t departure)
{
    (void)in_port;
    const Watch *watch = routing->data;
    if (out_port < watch->network.endpoints)
        return 0;
    WireLog *log = wire_log_of(routing, router, out_port);
    if (log->round_trip == 0)
        log->round_trip = 2 * link_of(routing, router->id, out_port).latency + watch->extra_window;
    wire_log_add(log, watch->word_mask, departure);
    if (watch->lateness && out_port >= watch->first_global_port)
        note_occupancy(routing, router, out_port, 1);
    return 0;
}

static inline void watch_credit(const weft_routing *routing, weft_router *router, uint32_t port)
{
    if (port >= ((const Watch *)routing->data)->first_global_port)
        note_occupancy(routing, router, port, -1);
}

/* One less than a power of two that is at least `count`. */
static inline uint32_t ring_mask(uint32_t count)
{
    uint32_t size = 2;
    while (size < count)
        size *= 2;
    return size - 1;
}

/* Starts watching. With `late`, news from a group mate takes a local link's latency. */
static inline void watch_ports(weft_routing *routing, bool late)
{
    Watch *watch = routing->data;
    const weft_topology *topology = routing->topology;
    uint32_t longest = topology->local_latency;
    if (watch->network.family == HYPERX) {
        longest = watch->network.hyperx.longest_latency;
    } else {
        longest = longest > topology->global_latency ? longest : topology->global_latency;
        watch->lateness = late ? topology->local_latency : 0;
        watch->first_global_port = topology->radix - watch->network.groups.links.value;
    }
    uint32_t span = 2 * longest + watch->extra_window + watch->lateness + routing->router_delay + 1;
    watch->word_mask = ring_mask(span / WIRE_WORD_CYCLES + 2);
    routing->port_bytes = (uint32_t)(sizeof(WireLog) + (watch->word_mask + 1) * sizeof(WireWord));
    routing->hooks.flit_sent = watch_flit;
    if (watch->lateness) {
        watch->past_offset = routing->port_bytes;
        watch->past_mask = ring_mask(watch->lateness + 1);
        routing->port_bytes +=
            (uint32_t)(sizeof(PastOccupancy) + (watch->past_mask + 1) * sizeof(uint32_t));
        routing->hooks.credit_returned = watch_credit;
    }
}

static inline uint32_t port_in_flight(const weft_routing *routing, const weft_router *router,
                                      uint32_t port, uint64_t cycle)
{
    const Watch *watch = routing->data;
    return flits_in_flight(wire_log_of(routing, router, port), watch->word_mask, cycle);
}

static inline Reading reading_at(const weft_routing *routing, const weft_router *router,
                                 uint32_t port, uint32_t occupancy, uint64_t cycle)
{
    uint32_t flying = occupancy ? port_in_flight(routing, router, port, cycle) : 0;
    return (Reading){occupancy, occupancy > flying ? occupancy - flying : 0};
}

static inline Reading read_port(const weft_routing *routing, const weft_router *router,
                                uint32_t port)
{
    return reading_at(routing, router, port, weft_router_occupancy(router, port), router->now);
}

/* A global port of another router of the group, as this router knows it. */
static inline Reading read_mate_port(const weft_routing *routing, const weft_router *mate,
                                     uint32_t port)
{
    const Watch *watch = routing->data;
    if (!watch->lateness)
        return read_port(routing, mate, port);
    uint64_t cycle = mate->now > watch->lateness ? mate->now - watch->lateness : 0;
    const PastOccupancy *log = past_of(routing, mate, port);
    uint32_t occupancy = cycle > log->changed ? log->present : log->past[cycle & watch->past_mask];
    return reading_at(routing, mate, port, occupancy, cycle);
}

#endif
