/* Switch allocation in one pass, with no priority, speculation, holding or extra crossbar ports.
   One side of the crossbar picks among its bids, then the other among what is left. */
#include "sim/stages.h"

typedef enum Side { AT_INPUT, AT_OUTPUT } Side;

/* An input goes round its outputs and an output round its inputs; then come the input's VCs. */
HOT unsigned rank_of(const InputVc *vc, Side side, uintptr_t block_mask)
{
    const Port *input = port_of(vc, block_mask), *output = port_of(output_of(vc), block_mask);
    unsigned port_rank = side == AT_INPUT ? rank8(input->last_output, output->index)
                                          : rank8(output->last_input, input->index);
    return port_rank << 8 | rank8(input->last_vc, input_index(vc));
}

/* Leaves one bid a port in `winners` and returns how many. The others join `*losers`. */
HOT size_t arbitrate(Tile *tile, Side side, InputVc **bids, size_t count, InputVc **winners,
                     InputVc ***losers)
{
    const uintptr_t block_mask = tile->sim->block_mask;
    const uint32_t base = open_claims(tile, count);
    InputVc **winner = winners, **loser = *losers;
    uint32_t next_claim = base;
    for (InputVc **end = bids + count; bids < end; bids++) {
        InputVc *vc = *bids;
        Port *port = port_of(side == AT_INPUT ? (void *)vc : (void *)output_of(vc), block_mask);
        if (port->claim < base) {
            port->claim = next_claim++;
            *winner++ = vc;
            continue;
        }
        InputVc **place = &winners[port->claim - base], *rival = *place;
        bool wins = rank_of(vc, side, block_mask) > rank_of(rival, side, block_mask);
        *place = wins ? vc : rival;
        *loser++ = wins ? rival : vc;
    }
    *losers = loser;
    return (size_t)(winner - winners);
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
