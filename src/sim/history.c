#include "sim/history.h"

#include "sim/stages.h"

#include <stdlib.h>

enum { WORD_CYCLES = 32 };

typedef struct WireWord {
    uint32_t busy;   /* a bit a cycle */
    uint32_t before; /* flits sent before the first of them; it wraps */
} WireWord;

/* Two rings of planes, each plane with an entry for every block of the tile. Cycles before the
   first wrap round to planes that are still zero. */
typedef struct History {
    size_t blocks, radix;
    uint64_t word, cycle; /* the present ones, as of the last opening */
    uint32_t words_ahead; /* planes that are open beyond the present one */
    uint32_t word_mask, cycle_mask;
    uint32_t *occupancy; /* a plane a cycle, as at its end; NULL if not asked for */
    WireWord *words;
} History;

static uint32_t ring_mask(uint32_t count)
{
    uint32_t size = 1;
    while (size < count)
        size *= 2;
    return size - 1;
}

static History shape_of(const Sim *sim, size_t blocks)
{
    const weft_routing *routing = sim->config.routing;
    uint32_t ahead = (sim->switch_delay + sim->config.router.crossbar_delay) / WORD_CYCLES + 1;
    return (History){.blocks = blocks,
                     .radix = sim->radix.value,
                     .words_ahead = ahead,
                     .word_mask = ring_mask(routing->wire_history / WORD_CYCLES + 2 + ahead),
                     .cycle_mask = ring_mask(routing->occupancy_history + 2)};
}

size_t history_bytes(const Sim *sim, size_t blocks)
{
    if (!keeps_history(sim->config.routing))
        return 0;
    History shape = shape_of(sim, blocks);
    size_t cycles = sim->config.routing->occupancy_history ? shape.cycle_mask + 1 : 0;
    return sizeof shape +
           blocks * ((shape.word_mask + 1) * sizeof(WireWord) + cycles * sizeof(uint32_t));
}

bool add_history(Tile *tile)
{
    if (!keeps_history(tile->sim->config.routing))
        return true;
    History *history = tile->history = calloc(1, history_bytes(tile->sim, tile->block_count));
    if (!history)
        return false;
    *history = shape_of(tile->sim, tile->block_count);
    history->words = (WireWord *)(history + 1);
    if (tile->sim->config.routing->occupancy_history)
        history->occupancy =
            (uint32_t *)(history->words + (history->word_mask + 1) * history->blocks);
    return true;
}

HOT WireWord *words_at(const History *history, uint64_t word)
{
    return history->words + (word & history->word_mask) * history->blocks;
}

HOT uint32_t *occupancy_at(const History *history, uint64_t cycle)
{
    return history->occupancy + (cycle & history->cycle_mask) * history->blocks;
}

HOT uint64_t wire_free_at(const Tile *tile, size_t block)
{
    return tile->paces ? tile->paces[block].flit_free >> PACE_BITS : 0;
}

/* Flits that queue for the wire past the open planes leave back to back, so they need no log. */
static void next_word(const Tile *tile, History *history)
{
    const WireWord *past = words_at(history, history->word++);
    WireWord *present = words_at(history, history->word);
    WireWord *newest = words_at(history, history->word + history->words_ahead);
    uint64_t start = (history->word + history->words_ahead) * WORD_CYCLES;
    for (size_t block = 0; block < tile->router_blocks; block++) {
        present[block].before = past[block].before + count_ones(past[block].busy);
        uint64_t queued = later_of(wire_free_at(tile, block), start) - start;
        newest[block].busy = (uint32_t)((UINT64_C(1) << earlier_of(queued, WORD_CYCLES)) - 1);
    }
}

static void log_credits(const Tile *tile, uint32_t *occupancy, const Bag *bag)
{
    for (Span span = bag_peek(bag); span.chunk; span = span_older(span))
        for (const Signal *credit = (Signal *)span.begin; credit < (Signal *)span.end; credit++)
            occupancy[block_index(tile, tile->blocks + credit->target)]--;
}

void update_history(Tile *tile)
{
    History *history = tile->history;
    uint64_t word = tile->now / WORD_CYCLES;
    /* After an idle stretch, one round of the ring rewrites every plane. */
    if (word - history->word > history->word_mask + 1)
        history->word = word - history->word_mask - 1;
    while (history->word < word)
        next_word(tile, history);
    if (!history->occupancy)
        return;
    const uint32_t *latest = occupancy_at(history, history->cycle);
    uint64_t unopened = earlier_of(tile->now - history->cycle, history->cycle_mask + 1);
    for (uint64_t back = 0; back < unopened; back++)
        memmove(occupancy_at(history, tile->now - back), latest, history->blocks * sizeof *latest);
    history->cycle = tile->now;
}

void open_history(Tile *tile, const Bag *credits)
{
    update_history(tile);
    if (tile->history->occupancy)
        log_credits(tile, occupancy_at(tile->history, tile->now), credits);
}

/* With output speed-up, another flit of this step may have taken the first free cycle. */
static void log_queued_flit(const Tile *tile, size_t block, uint64_t ready)
{
    const History *history = tile->history;
    uint64_t horizon = (history->word + history->words_ahead + 1) * WORD_CYCLES;
    for (uint64_t cycle = later_of(ready, wire_free_at(tile, block)); cycle < horizon; cycle++) {
        uint32_t *busy = &words_at(history, cycle / WORD_CYCLES)[block].busy;
        uint32_t bit = UINT32_C(1) << cycle % WORD_CYCLES, taken = *busy & bit;
        *busy |= bit;
        if (!taken)
            break;
    }
}

HOT void log_each(Tile *tile, InputVc *const *movers, size_t count, uint64_t ready, bool paced,
                  bool ideal)
{
    const History *history = tile->history;
    uint32_t *occupancy = history->occupancy ? occupancy_at(history, tile->now) : NULL;
    WireWord *words = words_at(history, ready / WORD_CYCLES);
    const char *blocks = tile->blocks;
    const unsigned block_shift = tile->sim->block_shift;
    for (size_t i = 0; i < count; i++) {
        const OutputVc *output = output_of(movers[i]);
        size_t block = (size_t)((const char *)output - blocks) >> block_shift;
        /* The ideal router spends no credit on a flit's last channel. */
        if (occupancy)
            occupancy[block] += !ideal || output->leads == TO_ROUTER;
        if (paced)
            log_queued_flit(tile, block, ready);
        else
            words[block].busy |= UINT32_C(1) << ready % WORD_CYCLES;
    }
}

void log_moves(Tile *tile, InputVc *const *movers, size_t count, uint64_t ready)
{
    const Sim *sim = tile->sim;
    if (sim->paced || sim->config.router.ideal)
        log_each(tile, movers, count, ready, sim->paced, sim->config.router.ideal);
    else
        log_each(tile, movers, count, ready, false, false);
}

HOT uint32_t bits_before(uint64_t cycle)
{
    return (UINT32_C(1) << cycle % WORD_CYCLES) - 1;
}

uint32_t weft_router_departures(const weft_router *router, uint32_t port, uint32_t since,
                                uint32_t until)
{
    const History *history = ((const Tile *)router->tile)->history;
    if (!history)
        return 0;
    size_t block = router->slot * history->radix + port;
    uint64_t from = router->now - since, to = router->now - until;
    WireWord first = words_at(history, from / WORD_CYCLES)[block];
    WireWord last = words_at(history, to / WORD_CYCLES)[block];
    /* One count serves both ends: the first word's ones are subtracted by counting its zeros. */
    uint64_t ends =
        (uint64_t)(last.busy & bits_before(to)) << WORD_CYCLES | ~(first.busy & bits_before(from));
    return last.before - first.before + count_ones(ends) - WORD_CYCLES;
}

uint32_t weft_router_past_occupancy(const weft_router *router, uint32_t port, uint32_t age)
{
    const History *history = ((const Tile *)router->tile)->history;
    if (age == 0 || !history || !history->occupancy)
        return weft_router_occupancy(router, port);
    return occupancy_at(history, router->now - age - 1)[router->slot * history->radix + port];
}
