/* Switch allocation in one pass, with no priority, speculation, holding or extra crossbar ports.
   One side of the crossbar picks among its bids, then the other among what is left. */
#include "sim/stages.h"

/* The ideal router has no crossbar, so its bids meet only at their channel. */
typedef enum Side { AT_INPUT, AT_OUTPUT, AT_CHANNEL } Side;

/* An input goes round its outputs and an output round its inputs; then come the input's VCs.
   A channel goes round its own VCs. */
HOT bool outranks(const InputVc *vc, const InputVc *rival, Side side, const Port *contested,
                  uintptr_t block_mask)
{
    if (side == AT_CHANNEL)
        return rank8(contested->last_input, output_of(vc)->index) >
               rank8(contested->last_input, output_of(rival)->index);
    const Port *input = side == AT_INPUT ? contested : port_of(vc, block_mask);
    const Port *ours = side == AT_INPUT ? port_of(output_of(vc), block_mask) : input;
    const Port *theirs =
        port_of(side == AT_INPUT ? (const void *)output_of(rival) : rival, block_mask);
    uint8_t last = side == AT_INPUT ? contested->last_output : contested->last_input;
    /* It tips the scale only between equal ports, and then both bids are of one input. */
    bool better_vc =
        rank8(input->last_vc, input_index(vc)) > rank8(input->last_vc, input_index(rival));
    return rank8(last, ours->index) + better_vc > rank8(last, theirs->index);
}

HOT Port *port_at(const InputVc *vc, Side side, uintptr_t block_mask)
{
    return port_of(side == AT_INPUT ? (const void *)vc : (const void *)output_of(vc), block_mask);
}

/* Leaves one bid a port in `winners` and returns how many. The others join `*losers`.
   Who is second at a port cannot be predicted, so neither loop branches on it. */
HOT size_t arbitrate(Tile *tile, Side side, InputVc **bids, size_t count, InputVc **winners,
                     InputVc ***losers)
{
    const uintptr_t block_mask = tile->sim->block_mask;
    const uint32_t base = open_claims(tile, count);
    InputVc **latecomers = *losers;
    size_t firsts = 0;
    for (size_t i = 0; i < count; i++) {
        InputVc *vc = bids[i];
        Port *port = port_at(vc, side, block_mask);
        uint32_t claim = port->claim;
        winners[firsts] = latecomers[i - firsts] = vc;
        port->claim = claim < base ? base + (uint32_t)firsts : claim;
        firsts += claim < base;
    }
    *losers += count - firsts;
    for (InputVc **late = latecomers; late < *losers; late++) {
        const Port *port = port_at(*late, side, block_mask);
        InputVc **place = &winners[port->claim - base], *first = *place;
        ptrdiff_t swap = ((char *)*late - (char *)first) &
                         -(ptrdiff_t)outranks(*late, first, side, port, block_mask);
        *place = (InputVc *)((char *)first + swap);
        *late = (InputVc *)((char *)*late - swap);
    }
    return firsts;
}

HOT void allocate(Tile *tile, Side first, Side second)
{
    Worker *worker = tile->worker;
    InputVc **ready = tile->ready.items, **losers = ready;
    size_t offers = arbitrate(tile, first, ready, tile->ready.count, worker->offers, &losers);
    worker->winners.count =
        arbitrate(tile, second, worker->offers, offers, worker->winners.items, &losers);
    tile->ready.count = (size_t)(losers - ready);
}

/* The round robins move on as the winners cross the switch. */
void allocate_switch_plain(Tile *tile)
{
    if (tile->sim->config.router.switch_allocator == ALLOCATOR_SEPARABLE)
        allocate(tile, AT_INPUT, AT_OUTPUT);
    else
        allocate(tile, AT_OUTPUT, AT_INPUT);
}

void share_channels(Tile *tile)
{
    VcList *winners = &tile->worker->winners;
    InputVc **ready = tile->ready.items, **losers = ready;
    winners->count = arbitrate(tile, AT_CHANNEL, ready, tile->ready.count, winners->items, &losers);
    tile->ready.count = (size_t)(losers - ready);
}
