/* The engine's state: a simulation is cut into tiles, which workers run a window at a time. */
#ifndef WEFT_SIM_STATE_H
#define WEFT_SIM_STATE_H

#include "sim/channels.h"
#include "sim/partition.h"
#include <weft/divide.h>

#include <weft/cluster.h>

typedef struct VcList {
    InputVc **items;
    size_t count;
} VcList;

enum { KNOWN_HOPS = 6 };

/* A routed head that waits for an output VC. */
typedef struct Request {
    InputVc *vc;
    Port *output;
    uint32_t vcs;   /* those it may take */
    uint32_t open;  /* those of them that it asks for in this step */
    uint32_t rival; /* how far on in the list the next to ask at this output is, or 0 */
    uint32_t due;   /* the end of a stage that takes several cycles */
    weft_hop hop;
    bool chooses_again;
    /* Its candidates, if there are few, since it may ask for many steps. */
    uint8_t known_count;
    weft_hop known[KNOWN_HOPS];
} Request;

typedef struct RequestList {
    Request *items;
    size_t count;
} RequestList;

/* Where a router is faster than a link, the next free cycles of a port's two wires. */
enum { PACE_BITS = 16 };
typedef struct Pace {
    uint64_t flit_free, flit_interval; /* in 2^-PACE_BITS cycles */
    uint64_t credit_free, credit_step;
} Pace;

/* One input or output of the crossbar, for the general switch allocator. */
typedef struct Arbiter {
    uint64_t matched; /* the step in which it last was */
    InputVc *holder;  /* of an input: who keeps the connection in the step after that */
    uint32_t claim;
    uint16_t index, last;
    uint8_t last_vc;
} Arbiter;

/* One traffic class at one endpoint. */
typedef struct Source {
    StreamCursor cursor;
    uint32_t endpoint;
    uint32_t first_block; /* its end of the injection link of subnet 0 */
    uint32_t next_alarm;  /* the next source in its list of alarms, counting from 1 */
    uint16_t unsent;      /* flits of `packet`; 0 if there is none */
    uint8_t traffic_class;
    bool awake, alarm_set;
    Port *port;   /* its end of the injection link that `packet` takes */
    OutputVc *vc; /* NULL until the head has left */
    weft_packet packet;
    uint64_t taken_flits, taken_times;  /* sums over the packets that the cursor has passed */
    SimCount injected, delivered;       /* in the measurement window */
    uint32_t first_queued, last_queued; /* records of replies and enqueued packets */
} Source;

/* What only closed loops and driven simulations need of a source. */
typedef struct Exchange {
    uint64_t tag; /* of the source's `packet` */
    uint64_t queued_flits;
    uint64_t not_before; /* no packet of the stream is created earlier */
    uint32_t outstanding, sequence;
} Exchange;

/* A second cursor that counts the packets of a source that has fallen behind. */
typedef struct Backlog {
    StreamCursor cursor;
    uint64_t flits, times;
} Backlog;

enum { ALARM_SLOTS = 256 };

typedef struct Tile {
    Sim *sim;
    struct Worker *worker; /* the one that runs it now */
    uint64_t now;
    uint64_t step; /* router steps since cycle 0, counting from 2 */

    char *blocks; /* the routers' ports by slot, then the endpoints' ends of injection links */
    uint32_t claim_base;
    Slot *wheel;
    Slot **ahead; /* the wheel's slots, twice round, so that adding a delay needs no wrapping */
    Slot far;     /* events beyond the wheel's reach */
    Slot later;   /* events from other tiles that the last window did not reach */
    uint64_t last_event;  /* no event that it holds or has sent is due later */
    uint64_t quiet_until; /* if it is past `now`, nothing happens here before it */

    VcList heads;         /* at the front of their VC and not yet routed */
    RequestList routing;  /* in a routing stage of several cycles */
    RequestList requests; /* waiting for a VC */
    RequestList granting; /* in a VC allocation of several cycles */
    size_t request_room;
    VcList ready; /* exactly those with an output VC, a flit and a credit */
    struct {
        uint32_t *items;
        size_t count;
    } awake; /* sources with something to send */

    char *records; /* a record's id is its offset in words */
    size_t record_room;
    uint32_t free_record;

    Source *sources; /* by endpoint, then class */
    Exchange *exchanges;
    Backlog *backlogs;
    uint32_t source_count;
    uint32_t alarms[ALARM_SLOTS];

    uint32_t id, colour;
    const uint32_t *routers;
    uint32_t slots; /* routers times subnets */
    uint32_t router_blocks, block_count;
    uint16_t *buffers; /* by block: flits a VC downstream */
    bool *to_endpoint; /* by block */
    Pace *paces;
    Arbiter *input_arbiters, *output_arbiters;
    uint64_t *link_flits;
    char *router_data, *port_data; /* the routing's */
    uint32_t *notices_sent;        /* by slot */
    unsigned snapshot;             /* which of the two it reads */
    struct History *history;
} Tile;

/* An item that must be handled in a fixed order within its group. */
typedef struct Turn {
    void *item;
    uint64_t key;
    uint32_t group, next;
} Turn;

/* A request in a contest for the VCs of one output. */
typedef struct Bidder {
    Request *request;
    uint32_t wanted, offered;
    uint32_t priority;
    uint16_t number;
} Bidder;

/* The claims of two bids for one port of the plain switch allocator. */
typedef struct Clash {
    uint32_t earlier, later;
} Clash;

/* A bid for the general switch allocator. */
typedef struct Bid {
    InputVc *vc;
    Arbiter *input, *output;
    uint64_t priority;
} Bid;

/* What one worker has counted for one class. */
typedef struct Counts {
    uint64_t explicit_packets, explicit_flits, explicit_times; /* replies and enqueued */
    SimCount injected, delivered;
    uint64_t latency_sum, delivered_times, last_delivery;
    struct Measured {
        uint64_t taken, hops, minimal;
        SimCount delivered;
        SimSpread latency, network_latency, fragmentation, flit_latency;
    } measured;
} Counts;

/* One thread's scratch space and counts. Whichever tiles it runs, the sums are the same. */
typedef struct Worker {
    _Alignas(64) atomic_uint next_tile; /* of its share, which idle workers help with */
    uint32_t end_tile;
    _Alignas(64) ChunkPool pool;
    Slot *outboxes[2]; /* by target tile: this window's and the last one's, in turn */
    Slot *outbox;
    uint64_t next_activity;
    bool failed;

    VcList winners, granted;
    InputVc **winning_heads;
    Clash *clashes;
    OutputVc **refilled;
    RequestList speculating;
    Bidder *bidders;
    Bid *bids, *bid_offers, *bid_matches;
    Turn *turns, *ordered;
    size_t turn_room, ordered_room;
    uint32_t *group_starts;
    uint64_t *marks;
    weft_hop hops[WEFT_MAX_HOPS];
    struct Arena *arena; /* the routing's tables, of any tile */

    uint64_t flit_hops;
    uint64_t departures[TO_TIMED_SINK + SIM_MAX_CLASSES]; /* summed by OutputVc.leads */
    Counts counts[SIM_MAX_CLASSES];
    uint64_t *histograms; /* by class */
    uint64_t busy_links[WEFT_MAX_VCS + 1];
    uint64_t bias_samples, bias_sum;
    SimBin *bins;
    size_t bin_room;
    SimDelivery *deliveries;
    size_t delivery_count, delivery_room;
    SimStep *steps;
    size_t step_count, step_room;
} Worker;

typedef struct MeasurementWindow {
    uint64_t from, until;
    bool open;
    bool by_injection;
    uint8_t generation; /* a measured packet's mark, from 1 up; stale marks do not count */
    uint64_t created_before[SIM_MAX_CLASSES], created_by_end[SIM_MAX_CLASSES];
} MeasurementWindow;

/* Over a long window only the packets from other tiles are cold; over a short one all is. */
typedef enum Warming { WARM_NOTHING, WARM_CYCLES, WARM_WINDOWS } Warming;

struct Sim {
    SimConfig config;
    const weft_topology *topology;
    uint64_t now;
    uint64_t sources_stop; /* streams create nothing from this cycle on */
    bool backlog_dropped;
    bool failed; /* memory ran out in the middle of a cycle */
    MeasurementWindow window;

    /* Derived from the configuration. */
    uintptr_t block_mask;
    size_t block_size;
    unsigned block_shift;
    unsigned mark_shift;       /* a block has 2^mark_shift marks, for putting VCs in order */
    uint16_t mark_offsets[64]; /* of the VCs that a word of marks stands for */
    weft_divisor radix;
    size_t router_stride, ports_stride; /* of the routing's bytes, by slot */
    size_t record_size, tag_offset;
    size_t delivery_size; /* without the routing's bytes, unless a tag follows them */
    uint32_t wheel_mask, longest_delay;
    uint32_t vc_delay, switch_delay; /* speculation folds the first into the second */
    uint32_t steps_a_thousand_cycles;
    Warming warming;
    bool paced;              /* flits can queue for a link, or outrun the wheel */
    bool mostly_heads;       /* packets have one flit */
    bool slow_links;         /* some link carries less than a flit a cycle */
    bool watched;            /* hooks or probes follow each flit */
    bool ordered;            /* the routing keeps state in routers */
    bool simple_routing;     /* it has no escape VCs and never plans again */
    bool general_switch;     /* the plain allocator does not serve */
    bool plain_vcs;          /* any VC that is not held can be granted, in one cycle */
    bool early_credits;      /* they seldom run out, and nothing else about them matters */
    bool announces_grants;   /* the routing follows heads that choose again */
    bool orders_moves;       /* the order of the flits of one step matters */
    bool delivers_elsewhere; /* a tail may leave the network away from its receiver's tile */
    bool closed_loop;        /* deliveries make replies or open windows */
    bool opening_hooks;      /* the routing follows ticks, credits or notices */
    bool never_idle;         /* the routing acts even in an empty network */
    uint32_t vc_masks[SIM_MAX_KINDS][WEFT_ANY_VC + 1];
    uint32_t eject_masks[SIM_MAX_KINDS][WEFT_MAX_PHASES];
    uint8_t answered_class[SIM_MAX_KINDS]; /* of a reply: that of its request; else SIM_NO_KIND */

    Partition partition;
    Tile *tiles; /* this process's, from first_tile on */
    uint32_t first_tile, tile_count;
    char *block_memory; /* of all those tiles */
    Source *source_memory;
    uint32_t window_length;
    unsigned parity;
    bool leapfrogs; /* only the tiles whose colour is `parity` run in a window */
    Worker *workers;
    uint32_t worker_count;
    ChunkDepot depot;
    uint16_t *snapshots[2];
    size_t snapshot_words; /* of 64 bits */
    uint64_t router_links;
    struct Mail *mail;
    uint64_t bytes_sent;
    SimDelivery *deliveries;
};

#endif
