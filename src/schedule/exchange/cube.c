/* Total exchange on a hypercube in 2^(d-1) steps without buffering: the problem of Coolsaet,
   De Meyer and Fack (1992), by constructions of our own. In both tables each tag stands once in the
   column of each of its set bits, in consecutive rows, from its lowest bit to its highest. */
#include "core/error.h"
#include "schedule/exchange/exchange.h"

#include <stdlib.h>

static uint32_t row_count(unsigned dimensions)
{
    return (1U << dimensions) / 2;
}

static uint32_t flips(uint32_t counter, unsigned bit)
{
    return counter == 1U << bit ? 0 : counter >> bit & 1;
}

/* The bits of the step counter say where the tag changes between 0 and 1, and the counter moves
   with each of the chunk's later and earlier hops. */
static uint32_t counter_tag(unsigned dimensions, uint32_t row, unsigned link)
{
    uint32_t tag = 1U << link, bit = 1, counter = row + 1;
    for (unsigned i = link + 1; i < dimensions && counter != row_count(dimensions); i++) {
        bit ^= flips(counter, i - 1);
        tag |= bit << i;
        counter += bit;
    }
    bit = 1;
    counter = row;
    for (unsigned i = link; i-- > 0 && counter != 0;) {
        bit ^= flips(counter, i);
        tag |= bit << i;
        counter -= bit;
    }
    return tag;
}

/* The next bit of a sequence that has each non-zero window once. It goes round the rotations of a
   window, and changes class at the one place that joins all classes into a single cycle. */
static uint64_t de_bruijn_bit(uint32_t window, unsigned dimensions)
{
    uint32_t top = 1U << (dimensions - 1), shifted = window >> 1 | top, rotated = shifted;
    bool greatest = true;
    for (unsigned i = 1; greatest && i < dimensions; i++) {
        rotated = rotated >> 1 | (rotated & 1 ? top : 0);
        greatest = shifted >= rotated;
    }
    return (window & 1) ^ greatest;
}

/* Each 1 of the sequence is a row, whose tags are the d windows that cover it. */
static void list_windows(uint64_t *rows, unsigned dimensions)
{
    unsigned middle = dimensions - 1;
    uint64_t bits = UINT64_C(1) << 2 * middle; /* the newest is on top */
    for (uint32_t row = 0; row < row_count(dimensions);) {
        if (bits >> middle & 1)
            rows[row++] = bits;
        bits = bits >> 1 | de_bruijn_bit((uint32_t)(bits >> middle), dimensions) << 2 * middle;
    }
}

static ExchangeCell cube_cell(uint32_t tag, unsigned link)
{
    return (ExchangeCell){tag, tag & ((1U << link) - 1)};
}

/* Reads the table row by row, `ports` cells to a step. Two hops of one tag lie more than a row
   apart, so they stay in order. */
static ExchangeCell table_cell(const Exchange *exchange, uint32_t step, unsigned link)
{
    unsigned dimensions = exchange->lattice.axes;
    uint32_t first = step * exchange->lattice.ports;
    uint32_t row = first / dimensions + (link < first % dimensions);
    if (row * dimensions + link >= first + exchange->lattice.ports || row >= row_count(dimensions))
        return (ExchangeCell){0};
    if (!exchange->windows)
        return cube_cell(counter_tag(dimensions, row, link), link);
    uint64_t window = exchange->windows[row] >> (dimensions - 1 - link);
    return cube_cell((uint32_t)window & (exchange->lattice.nodes - 1), link);
}

/* With one port the tags travel one after another, so none waits. The step's tag is found bit by
   bit, skipping whole blocks of tags by their number of hops. */
static ExchangeCell serial_cell(const Exchange *exchange, uint32_t step, unsigned link)
{
    uint32_t tag = 0, ones = 0;
    for (unsigned bit = exchange->lattice.axes; bit-- > 0;) {
        uint32_t block_hops = (ones << bit) + (bit << bit) / 2;
        if (step < block_hops)
            continue;
        step -= block_hops;
        tag |= 1U << bit;
        ones++;
    }
    ExchangeCell cell = cube_cell(tag, link);
    bool crosses = tag >> link & 1 && (uint32_t)__builtin_popcount(cell.travelled) == step;
    return crosses ? cell : (ExchangeCell){0};
}

weft_status exchange_by_counter(Exchange *exchange, weft_error *error)
{
    (void)error;
    unsigned dimensions = exchange->lattice.axes, ports = exchange->lattice.ports;
    exchange->sends = (uint64_t)dimensions * row_count(dimensions);
    exchange->steps = (uint32_t)((exchange->sends + ports - 1) / ports);
    exchange->cell = ports == 1 ? serial_cell : table_cell;
    return WEFT_OK;
}

weft_status exchange_by_window(Exchange *exchange, weft_error *error)
{
    unsigned dimensions = exchange->lattice.axes;
    exchange->windows = calloc(row_count(dimensions), sizeof *exchange->windows);
    if (!exchange->windows)
        return NO_MEMORY(error);
    list_windows(exchange->windows, dimensions);
    return exchange_by_counter(exchange, error);
}
