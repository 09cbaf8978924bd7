/* Total exchange on a torus. Each hop of each tag's shortest path needs a link, and a step may
   repeat neither a tag nor a link: the steps are matchings that colour a bipartite graph's edges.
 */
#include "core/error.h"
#include "schedule/exchange/exchange.h"

#include <stdlib.h>

enum { MOST_SENDS = 1 << 22, NO_LINK = LATTICE_MOST_LINKS };

typedef struct Matching {
    Exchange *exchange;
    unsigned degree;
    bool tie_goes_down[WEFT_MAX_DIMENSIONS];
    uint32_t first_idle[LATTICE_MOST_LINKS]; /* each link is busy in all steps before this one */
} Matching;

/* The hops of a tag along an axis, and their link. Half-way tags take turns to go each way. */
static uint32_t hops_along(Matching *self, uint32_t tag, unsigned axis, unsigned *link)
{
    const Lattice *lattice = &self->exchange->lattice;
    uint32_t side = lattice->sides[axis], up = lattice_coordinate(lattice, tag, axis);
    bool down = 2 * up > side;
    if (2 * up == side) {
        down = self->tie_goes_down[axis];
        self->tie_goes_down[axis] = !down;
    }
    *link = 2 * axis + down;
    return down ? side - up : up;
}

/* The steps are as many as the busiest link, the longest path or the ports need. */
static weft_status count_steps(Exchange *exchange, weft_error *error)
{
    const Lattice *lattice = &exchange->lattice;
    Matching counting = {.exchange = exchange};
    uint32_t link_hops[LATTICE_MOST_LINKS] = {0}, busiest = 0;
    for (uint32_t tag = 1; tag < lattice->nodes; tag++) {
        uint32_t length = 0;
        for (unsigned axis = 0, link; axis < lattice->axes; axis++) {
            uint32_t hops = hops_along(&counting, tag, axis, &link);
            length += hops;
            link_hops[link] += hops;
            busiest = link_hops[link] > busiest ? link_hops[link] : busiest;
        }
        busiest = length > busiest ? length : busiest;
        exchange->sends += length;
        if (exchange->sends > MOST_SENDS)
            return BAD_INPUT(error,
                             "the torus is too large for an all-to-all: the limit is %d sends a "
                             "node, which torus:200x200 nearly reaches",
                             MOST_SENDS);
    }
    uint32_t by_ports = (uint32_t)((exchange->sends + lattice->ports - 1) / lattice->ports);
    exchange->steps = by_ports > busiest ? by_ports : busiest;
    return WEFT_OK;
}

static ExchangeCell *row_of(const Matching *self, uint32_t step)
{
    return &self->exchange->cells[(size_t)step * self->degree];
}

static unsigned link_of_tag(const Matching *self, const ExchangeCell *row, uint32_t tag)
{
    for (unsigned link = 0; link < self->degree; link++)
        if (row[link].tag == tag)
            return link;
    return NO_LINK;
}

/* A chain starts at a link that is idle in step `to`, and goes on by turns to the same tag in `to`
   and the same link in `from`. Swapping it leaves both steps matchings. Returns whether it has one
   hop more in `from`. */
static bool list_chain(const Matching *self, uint32_t from, uint32_t to, unsigned link,
                       uint64_t *links)
{
    for (*links = 0; link != NO_LINK;) {
        *links |= UINT64_C(1) << link;
        if (row_of(self, from)[link].tag == 0)
            return false;
        link = link_of_tag(self, row_of(self, to), row_of(self, from)[link].tag);
    }
    return true;
}

static void swap_chain(Matching *self, uint32_t from, uint32_t to, uint64_t links)
{
    for (unsigned link = 0; link < self->degree; link++) {
        if (!(links >> link & 1))
            continue;
        ExchangeCell kept = row_of(self, to)[link];
        row_of(self, to)[link] = row_of(self, from)[link];
        row_of(self, from)[link] = kept;
        uint32_t idle = kept.tag == 0 ? from : to;
        if (row_of(self, idle)[link].tag == 0 && idle < self->first_idle[link])
            self->first_idle[link] = idle;
    }
}

static void place_hop(Matching *self, uint32_t tag, unsigned link)
{
    while (row_of(self, self->first_idle[link])[link].tag != 0)
        self->first_idle[link]++;
    uint32_t idle = self->first_idle[link], step = idle;
    while (link_of_tag(self, row_of(self, step), tag) != NO_LINK)
        step = (step + 1) % self->exchange->steps;
    if (row_of(self, step)[link].tag != 0) {
        uint64_t chain;
        list_chain(self, step, idle, link, &chain);
        swap_chain(self, step, idle, chain);
    }
    row_of(self, step)[link].tag = tag;
}

static unsigned busy_links(const Matching *self, uint32_t step)
{
    unsigned count = 0;
    for (unsigned link = 0; link < self->degree; link++)
        count += row_of(self, step)[link].tag != 0;
    return count;
}

/* Between a fuller step and an emptier one there is always a chain that moves one hop across. */
static void fit_ports(Matching *self)
{
    unsigned ports = self->exchange->lattice.ports;
    for (uint32_t full = 0, roomy = 0; full < self->exchange->steps; full++)
        while (busy_links(self, full) > ports) {
            while (busy_links(self, roomy) >= ports)
                roomy++;
            uint64_t chain;
            unsigned link = 0;
            while (row_of(self, roomy)[link].tag != 0 ||
                   !list_chain(self, full, roomy, link, &chain))
                link++;
            swap_chain(self, full, roomy, chain);
        }
}

static bool follow_chunks(Matching *self)
{
    const Lattice *lattice = &self->exchange->lattice;
    uint32_t *travelled = calloc(lattice->nodes, sizeof *travelled);
    if (!travelled)
        return false;
    for (uint32_t step = 0; step < self->exchange->steps; step++)
        for (unsigned link = 0; link < self->degree; link++) {
            ExchangeCell *cell = &row_of(self, step)[link];
            if (cell->tag == 0)
                continue;
            cell->travelled = travelled[cell->tag];
            travelled[cell->tag] = lattice_neighbour(lattice, cell->travelled, link);
        }
    free(travelled);
    return true;
}

static ExchangeCell stored_cell(const Exchange *exchange, uint32_t step, unsigned link)
{
    return exchange->cells[(size_t)step * exchange->lattice.degree + link];
}

weft_status exchange_by_matching(Exchange *exchange, weft_error *error)
{
    const Lattice *lattice = &exchange->lattice;
    Matching self = {.exchange = exchange, .degree = lattice->degree};
    TRY(count_steps(exchange, error));
    exchange->cell = stored_cell;
    exchange->cells = calloc((size_t)exchange->steps * self.degree + 1, sizeof *exchange->cells);
    if (!exchange->cells)
        return NO_MEMORY(error);
    for (uint32_t tag = 1; tag < lattice->nodes; tag++)
        for (unsigned axis = 0, link; axis < lattice->axes; axis++)
            for (uint32_t hops = hops_along(&self, tag, axis, &link); hops > 0; hops--)
                place_hop(&self, tag, link);
    fit_ports(&self);
    return follow_chunks(&self) ? WEFT_OK : NO_MEMORY(error);
}
