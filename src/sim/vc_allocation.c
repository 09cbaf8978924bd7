/* VC allocation. A head asks for every open VC of its set at one output, so the router's matching
   falls apart into one small contest an output, and most contests have a single bidder. */
#include "sim/stages.h"

uint32_t room_needed(const Tile *tile, const InputVc *vc, const Port *output, bool adaptive)
{
    const SimRouter *router = &tile->sim->config.router;
    if (router->wait_for_tail_credit)
        return buffer_of(tile, output);
    if (router->cut_through || adaptive)
        return (uint32_t)earlier_of(front_packet(tile, vc)->flits, buffer_of(tile, output));
    return router->vc_needs_credit;
}

uint32_t open_vcs(const Port *output, uint32_t vcs, uint32_t room)
{
    uint32_t open = vcs & ~output->held;
    for (uint32_t rest = room ? open : 0; rest; rest &= rest - 1)
        if (output->vcs[__builtin_ctz(rest)].output.credits < room)
            open &= ~(rest & -rest);
    return open;
}

uint32_t packet_priority(const Tile *tile, const weft_packet *packet, uint32_t here_since)
{
    const Sim *sim = tile->sim;
    switch (sim->config.router.priority) {
    case PRIORITY_CLASS:
        return (uint32_t)sim->config.classes[class_of(sim, packet)].priority ^ 1U << 31;
    case PRIORITY_AGE:
        return (uint32_t)tile->now - packet->created;
    case PRIORITY_NETWORK_AGE:
        return (uint32_t)tile->now - packet->injected;
    case PRIORITY_LOCAL_AGE:
        return (uint32_t)tile->now - here_since;
    case PRIORITY_HOPS:
        return packet->hops;
    default:
        return 0;
    }
}

uint32_t priority_of(const Tile *tile, const InputVc *vc)
{
    const Record *record = record_at(tile, vc->first);
    return packet_priority(tile, &record->packet, record->since);
}

/* The input's round robin runs over all the router's output VCs. */
HOT unsigned preferred_vc(const Request *request, uint32_t vcs)
{
    return next_vc_after(vcs, request->vc->last_output - (unsigned)vc_number(request->output, 0));
}

HOT uint16_t number_of(const InputVc *vc, uintptr_t block_mask)
{
    return vc_number(port_of(vc, block_mask), input_index(vc));
}

/* `plain`: a grant takes one cycle, and nothing else follows from it. */
HOT void grant(Tile *tile, Bidder *bidder, unsigned index, bool moves_turns, bool plain)
{
    const Sim *sim = tile->sim;
    Request *request = bidder->request;
    InputVc *vc = request->vc;
    Port *port = request->output;
    port->held |= 1U << index;
    if (moves_turns) {
        vc->last_output = vc_number(port, index);
        port->vcs[index].output.last_input = number_of(vc, sim->block_mask);
    }
    bidder->open = 0;
    if (!plain && request->chooses_again)
        commit_hop(tile, request);
    if (!plain && sim->vc_delay > 1) {
        request->vcs = 1U << index;
        request->due = (uint32_t)tile->now + sim->vc_delay - 1;
        tile->granting.items[tile->granting.count++] = *request;
        return;
    }
    connect_vcs(vc, &port->vcs[index].output);
    VcList *granted = &tile->worker->granted;
    granted->items[granted->count++] = vc;
}

/* Each VC that is wanted offers itself to the best of those who want it. */
static void make_offers(const Sim *sim, Bidder *bidders, uint32_t wanted)
{
    const Port *port = bidders->request->output;
    for (; wanted; wanted &= wanted - 1) {
        uint32_t bit = wanted & -wanted;
        uint16_t last = port->vcs[__builtin_ctz(bit)].output.last_input;
        Bidder *best = bidders;
        uint64_t best_key = 0;
        for (Bidder *bidder = bidders; bidder; bidder = bidder->rival) {
            if (!(bidder->wanted & bit))
                continue;
            uint64_t key = (uint64_t)bidder->priority << 16 |
                           rank16(last, number_of(bidder->request->vc, sim->block_mask));
            if (key >= best_key) {
                best = bidder;
                best_key = key;
            }
        }
        best->offered |= bit;
    }
}

static void settle_contest(Tile *tile, Bidder *bidders)
{
    const SimRouter *router = &tile->sim->config.router;
    const Port *port = bidders->request->output;
    bool ranked = router->priority != PRIORITY_NONE && router->vc_allocator != ALLOCATOR_ISLIP;
    for (uint32_t pass = 0; pass < router->passes; pass++) {
        uint32_t wanted = 0;
        for (Bidder *bidder = bidders; bidder; bidder = bidder->rival) {
            bidder->wanted = bidder->open & ~port->held;
            if (bidder->wanted && router->vc_allocator == ALLOCATOR_SEPARABLE)
                bidder->wanted = 1U << preferred_vc(bidder->request, bidder->wanted);
            bidder->offered = 0;
            bidder->priority = ranked ? priority_of(tile, bidder->request->vc) : 0;
            wanted |= bidder->wanted;
        }
        if (!wanted)
            break;
        make_offers(tile->sim, bidders, wanted);
        for (Bidder *bidder = bidders; bidder; bidder = bidder->rival)
            if (bidder->offered)
                grant(tile, bidder, preferred_vc(bidder->request, bidder->offered), pass == 0,
                      false);
    }
}

/* A head bids for the switch too if a VC that it asks for has a credit. */
static void speculate(Tile *tile, const Request *request, uint32_t open)
{
    RequestList *speculating = &tile->worker->speculating;
    if (open_vcs(request->output, open, 1))
        speculating->items[speculating->count++] = *request;
}

HOT void allocate(Tile *tile, bool plain)
{
    Worker *worker = tile->worker;
    Request *requests = tile->requests.items, *end = requests + tile->requests.count;
    Bidder *bidder = worker->bidders, **contests = worker->contests;
    const uint32_t base = open_claims(tile, tile->requests.count);
    uint32_t contest_count = 0;

    for (Request *request = requests; request < end; request++) {
        Port *port = request->output;
        uint32_t open = request->vcs & ~port->held;
        if (!plain && open)
            open = open_vcs(port, open, room_needed(tile, request->vc, port, request->adaptive));
        if (!open)
            continue;
        if (!plain && tile->sim->config.router.speculative)
            speculate(tile, request, open);
        bidder->request = request;
        bidder->open = open;
        uint32_t contest = port->claim - base;
        if (RARELY(contest < contest_count)) {
            bidder->rival = contests[contest];
        } else {
            bidder->rival = NULL;
            contest = contest_count++;
            port->claim = base + contest;
        }
        contests[contest] = bidder++;
    }

    for (uint32_t i = 0; i < contest_count; i++) {
        Bidder *first = contests[i];
        if (RARELY(first->rival))
            settle_contest(tile, first);
        else
            grant(tile, first, preferred_vc(first->request, first->open), true, plain);
    }

    /* From the back, so that the request that fills a gap is one that stays. */
    while (bidder-- > worker->bidders)
        if (!bidder->open && bidder->request != --end)
            *bidder->request = *end;
    tile->requests.count = (size_t)(end - requests);
}

/* Heads that choose again are announced once their choice is final. */
static void announce_grants(Tile *tile)
{
    VcList *granted = &tile->worker->granted;
    order_vcs(tile, granted);
    for (size_t i = 0; i < granted->count; i++) {
        const OutputVc *output = output_of(granted->items[i]);
        if (output->leads == TO_ROUTER)
            announce_head(tile, granted->items[i], port_of(output, tile->sim->block_mask));
    }
}

void allocate_vcs(Tile *tile)
{
    const Sim *sim = tile->sim;
    if (sim->plain_vcs) {
        allocate(tile, true);
        return;
    }
    if (sim->config.routing->adaptive_sets)
        choose_again(tile);
    allocate(tile, false);
    if (sim->config.router.speculative) {
        /* Those that won a VC are among the speculating, and go on from there. */
        if (sim->announces_grants)
            announce_grants(tile);
        tile->worker->granted.count = 0;
    }
}

static void finish_slow_grants(Tile *tile)
{
    RequestList *granting = &tile->granting;
    VcList *granted = &tile->worker->granted;
    for (size_t i = granting->count; i-- > 0;) {
        Request *request = &granting->items[i];
        if (request->due != (uint32_t)tile->now)
            continue;
        connect_vcs(request->vc, &request->output->vcs[__builtin_ctz(request->vcs)].output);
        granted->items[granted->count++] = request->vc;
        *request = granting->items[--granting->count];
    }
}

void activate_grants(Tile *tile)
{
    if (RARELY(tile->granting.count))
        finish_slow_grants(tile);
    if (RARELY(tile->sim->announces_grants))
        announce_grants(tile);
    VcList *granted = &tile->worker->granted;
    InputVc **ready = tile->ready.items + tile->ready.count;
    for (InputVc **vc = granted->items, **end = vc + granted->count; vc < end; vc++) {
        *ready = *vc;
        ready += output_of(*vc)->credits != 0;
    }
    tile->ready.count = (size_t)(ready - tile->ready.items);
    granted->count = 0;
}
