/* The small operations on a tile that its stages share. */
#ifndef WEFT_SIM_TILE_H
#define WEFT_SIM_TILE_H

#include "sim/state.h"

#include <string.h>

_Noreturn static inline void out_of_memory(Tile *tile)
{
    longjmp(tile->worker->pool.out_of_memory, 1);
}

HOT uint64_t later_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

HOT uint64_t earlier_of(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

/* Portable builds have no instruction for this, and the compiler's fallback is a library call. */
HOT uint32_t count_ones(uint64_t bits)
{
    const uint64_t bytes = UINT64_MAX / 0xff;
    bits -= bits >> 1 & 0x55 * bytes;
    bits = (bits & 0x33 * bytes) + (bits >> 2 & 0x33 * bytes);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0f * bytes) * bytes >> 56);
}

/* The cycle of a wrapping stamp that is not after `now`. */
HOT uint64_t cycle_before(uint64_t now, uint32_t stamp)
{
    return now - (uint32_t)((uint32_t)now - stamp);
}

/* ---- Finding things ---- */

HOT uint32_t block_index(const Tile *tile, const void *within)
{
    return (uint32_t)((size_t)((const char *)within - tile->blocks) >> tile->sim->block_shift);
}

HOT Port *block_at(const Tile *tile, uint32_t index)
{
    return (Port *)(tile->blocks + ((size_t)index << tile->sim->block_shift));
}

HOT uint32_t slot_of(const Tile *tile, const void *within)
{
    return weft_divide(block_index(tile, within), tile->sim->radix);
}

HOT Port *sibling_port(const Sim *sim, const Port *port, unsigned index)
{
    ptrdiff_t distance = (ptrdiff_t)index - port->index;
    return (Port *)((const char *)port + distance * (ptrdiff_t)sim->block_size);
}

HOT uint32_t buffer_of(const Tile *tile, const Port *port)
{
    return tile->buffers[block_index(tile, port)];
}

/* A port anywhere in the network. */
typedef struct Address {
    uint32_t tile, id;
} Address;

HOT Address address_of(const Sim *sim, uint32_t router, uint32_t subnet, uint32_t port)
{
    Place place = sim->partition.places[router];
    uint32_t slot = place.index * sim->config.subnets + subnet;
    return (Address){place.tile, (slot * sim->radix.value + port) << sim->block_shift};
}

HOT Address address_here(const Tile *tile, const Port *port)
{
    return (Address){tile->id, (uint32_t)((const char *)port - tile->blocks)};
}

HOT uint16_t tile_as_seen_from(const Tile *tile, uint32_t other)
{
    return other == tile->id ? THIS_TILE : (uint16_t)other;
}

/* ---- Records ---- */

void grow_records(Tile *tile);

/* Makes room for `count` in each list of requests. */
void grow_requests(Tile *tile, size_t count);

HOT Record *record_at(const Tile *tile, uint32_t id)
{
    return (Record *)(tile->records + (size_t)id * WORD);
}

HOT weft_packet *front_packet(const Tile *tile, const InputVc *vc)
{
    return &record_at(tile, vc->first)->packet;
}

HOT void copy_packet(weft_packet *to, const weft_packet *from, size_t record_size)
{
    /* From the end, in pieces that may overlap the packet itself, which spares a call. */
    enum { PIECE = 16 };
    for (size_t end = record_size - sizeof(Signal); RARELY(end > sizeof *to); end -= PIECE)
        memcpy((char *)to + end - PIECE, (const char *)from + end - PIECE, PIECE);
    *to = *from;
}

/* Appends a record to a queue. Pointers to other records, and into the lists, may then be stale. */
HOT Record *append_record(Tile *tile, uint32_t *first, uint32_t *last)
{
    if (RARELY(!tile->free_record))
        grow_records(tile);
    uint32_t id = tile->free_record;
    Record *record = record_at(tile, id);
    tile->free_record = record->next;
    *(*first ? &record_at(tile, *last)->next : first) = id;
    *last = id;
    record->next = 0;
    record->since = (uint32_t)tile->now;
    return record;
}

HOT void drop_first_record(Tile *tile, uint32_t *first)
{
    uint32_t id = *first;
    Record *record = record_at(tile, id);
    *first = record->next;
    record->next = tile->free_record;
    tile->free_record = id;
}

/* A tail has left: its output VC is free, and the packet behind it is next to be routed. */
HOT void release_vcs(Tile *tile, InputVc *vc, OutputVc *output, Port *port)
{
    if (RARELY(tile->link_flits) && tile->sim->window.open)
        tile->link_flits[block_index(tile, port)] += front_packet(tile, vc)->flits;
    port->held &= ~(1U << output->index);
    output->owner = vc->output = 0;
    drop_first_record(tile, &vc->first);
    tile->heads.items[tile->heads.count] = vc;
    tile->heads.count += vc->first != 0;
}

/* ---- Events ---- */

HOT size_t event_size(const Sim *sim, EventKind kind)
{
    if (kind == EVENT_NOTICE)
        return sizeof(Note);
    if (kind == EVENT_DELIVERY)
        return sim->delivery_size;
    return kind == EVENT_HEAD ? sim->record_size : sizeof(Signal);
}

HOT Slot *current_slot(const Tile *tile)
{
    return &tile->wheel[tile->now & tile->sim->wheel_mask];
}

/* Posts an event with any delay to any tile, and returns it for the rest to be filled in. */
HOT void *post_event(Tile *tile, uint16_t to, EventKind kind, uint32_t target, uint64_t due)
{
    const Sim *sim = tile->sim;
    Slot *slot = &tile->wheel[due & sim->wheel_mask];
    if (to != THIS_TILE)
        slot = &tile->worker->outbox[to];
    else if (RARELY(due - tile->now > sim->wheel_mask))
        slot = &tile->far;
    tile->last_event = later_of(tile->last_event, due);
    Signal *signal = bag_push(&tile->worker->pool, &slot->bags[kind], event_size(sim, kind));
    *signal = (Signal){target, (uint32_t)due};
    return signal;
}

/* Moves a slot's events to where they belong in the tile's wheel, or to `later` if they are not
   due within that many cycles. */
void file_events(Tile *tile, Slot *slot, uint32_t wanted_within);

/* The cycle in which a flit that is ready in cycle `ready` gets the wire. */
HOT uint64_t pace_flit(Pace *pace, uint64_t ready)
{
    uint64_t start = later_of(pace->flit_free, ready << PACE_BITS);
    pace->flit_free = start + pace->flit_interval;
    return start >> PACE_BITS;
}

/* ---- Claims ----
   In a round of arbitration, a bid writes its position in a list into the port that it wants, and
   only a rival who finds one there needs to compare. Positions count on from a base that only
   grows, so old claims need no clearing. */

void clear_claims(Tile *tile);

/* The base for a round with at most `claimants`. */
HOT uint32_t open_claims(Tile *tile, size_t claimants)
{
    if (RARELY(tile->claim_base > UINT32_MAX / 2))
        clear_claims(tile);
    uint32_t base = tile->claim_base;
    tile->claim_base += (uint32_t)claimants;
    return base;
}

/* In a round robin, the one just after the last winner ranks highest, and that winner lowest. */
HOT unsigned rank8(uint8_t last, unsigned index)
{
    return (uint8_t)(last - index);
}

HOT unsigned rank16(uint16_t last, unsigned index)
{
    return (uint16_t)(last - index);
}

/* The first VC of a mask, which is not empty, after `last`, going round. */
HOT unsigned next_vc_after(uint32_t mask, unsigned last)
{
    uint32_t after = mask & (UINT32_MAX << 1) << (last < WEFT_MAX_VCS ? last : WEFT_MAX_VCS - 1);
    return (unsigned)__builtin_ctz(after ? after : mask);
}

#endif
