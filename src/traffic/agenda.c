#include "traffic/agenda.h"

#include "core/array.h"
#include "core/error.h"

static bool earlier(const Appointment *a, const Appointment *b)
{
    return a->cycle != b->cycle ? a->cycle < b->cycle : a->order < b->order;
}

static void raise_from(Appointment *heap, size_t hole, Appointment appointment)
{
    for (; hole > 0 && earlier(&appointment, &heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap[hole] = heap[(hole - 1) / 2];
    heap[hole] = appointment;
}

weft_status agenda_add(Agenda *agenda, uint64_t cycle, uint64_t subject, weft_error *error)
{
    if (!ARRAY_RESERVE(agenda->heap, agenda->capacity, agenda->count + 1))
        return NO_MEMORY(error);
    raise_from(agenda->heap, agenda->count++, (Appointment){cycle, agenda->added++, subject});
    return WEFT_OK;
}

uint64_t agenda_take(Agenda *agenda)
{
    Appointment *heap = agenda->heap;
    uint64_t subject = heap[0].subject;
    size_t hole = 0, count = --agenda->count;
    for (size_t child = 1; child < count; child = 2 * hole + 1) {
        child += child + 1 < count && earlier(&heap[child + 1], &heap[child]);
        heap[hole] = heap[child];
        hole = child;
    }
    raise_from(heap, hole, heap[count]);
    return subject;
}
