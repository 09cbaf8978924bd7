#include "sim/order.h"

#include "core/array.h"
#include "sim/tile.h"

Turn *open_turns(Tile *tile, size_t count)
{
    Worker *worker = tile->worker;
    if (!ARRAY_RESERVE(worker->turns, worker->turn_room, count + 1) ||
        !ARRAY_RESERVE(worker->ordered, worker->ordered_room, count + 1))
        out_of_memory(tile);
    return worker->turns;
}

size_t list_events(Tile *tile, const Bag *bag, EventKind kind)
{
    size_t size = event_size(tile->sim, kind), count = 0;
    for (Span span = bag_peek(bag); span.chunk; span = span_older(span)) {
        Turn *turns = open_turns(tile, count + CHUNK_ROOM / sizeof(Signal));
        for (char *event = span.begin; event < span.end; event += size)
            turns[count++].item = event;
    }
    return count;
}

/* Groups are small, so each is a linked list kept in order. Links count from 1. */
const Turn *order_turns(Tile *tile, size_t count)
{
    Worker *worker = tile->worker;
    Turn *turns = worker->turns, *ordered = worker->ordered;
    uint32_t *starts = worker->group_starts;
    for (size_t i = count; i-- > 0;) {
        uint32_t *link = &starts[turns[i].group];
        while (*link && turns[*link - 1].key < turns[i].key)
            link = &turns[*link - 1].next;
        turns[i].next = *link;
        *link = (uint32_t)i + 1;
    }
    for (size_t i = 0; i < count; i++) {
        for (uint32_t link = starts[turns[i].group]; link; link = turns[link - 1].next)
            *ordered++ = turns[link - 1];
        starts[turns[i].group] = 0;
    }
    return worker->ordered;
}

void lay_out_marks(Sim *sim)
{
    while (1U << sim->mark_shift < sim->config.router.vcs)
        sim->mark_shift++;
    for (size_t mark = 0; mark < 64; mark++)
        sim->mark_offsets[mark] =
            (uint16_t)((mark >> sim->mark_shift) * sim->block_size + sizeof(Port) +
                       mark % (1U << sim->mark_shift) * sizeof(Vc));
}

size_t mark_words(const Tile *tile)
{
    return ((size_t)tile->block_count << tile->sim->mark_shift) / 64 + 1;
}

/* Marks each VC and reads the marks back, which takes no comparisons. */
static void order_by_marks(Tile *tile, VcList *list)
{
    const Sim *sim = tile->sim;
    uint64_t *marks = tile->worker->marks;
    char *blocks = tile->blocks;
    for (InputVc **vc = list->items, **end = vc + list->count; vc < end; vc++) {
        size_t mark = (size_t)block_index(tile, *vc) << sim->mark_shift | input_index(*vc);
        marks[mark / 64] |= UINT64_C(1) << mark % 64;
    }
    const size_t bytes_a_word = sim->block_size * (64 >> sim->mark_shift);
    InputVc **next = list->items, **end = next + list->count;
    for (; next < end; *marks++ = 0, blocks += bytes_a_word)
        for (uint64_t rest = *marks; rest; rest &= rest - 1)
            *next++ = (InputVc *)(blocks + sim->mark_offsets[__builtin_ctzll(rest)]);
}

void order_vcs(Tile *tile, VcList *list)
{
    enum { WORDS_A_VC = 4 }; /* sparser marks take longer to read than lists to sort */
    if (list->count < 2)
        return;
    if (list->count * WORDS_A_VC >= mark_words(tile)) {
        order_by_marks(tile, list);
        return;
    }
    Turn *turns = open_turns(tile, list->count);
    for (size_t i = 0; i < list->count; i++)
        turns[i] =
            (Turn){.item = list->items[i],
                   .key = (uintptr_t)list->items[i],
                   .group = (uint32_t)earlier_of(slot_of(tile, list->items[i]), tile->slots)};
    const Turn *ordered = order_turns(tile, list->count);
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = ordered[i].item;
}
