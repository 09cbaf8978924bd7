/* Things to do, by cycle and then in the order they were added. */
#ifndef WEFT_TRAFFIC_AGENDA_H
#define WEFT_TRAFFIC_AGENDA_H

#include <weft/status.h>

typedef struct Appointment {
    uint64_t cycle, order, subject;
} Appointment;

/* A binary heap. Start it as {0}, and free `heap`. */
typedef struct Agenda {
    Appointment *heap;
    size_t count, capacity;
    uint64_t added;
} Agenda;

weft_status agenda_add(Agenda *agenda, uint64_t cycle, uint64_t subject, weft_error *error);

/* UINT64_MAX if it is empty. */
static inline uint64_t agenda_next_cycle(const Agenda *agenda)
{
    return agenda->count ? agenda->heap[0].cycle : UINT64_MAX;
}

/* Removes the first appointment and returns its subject. */
uint64_t agenda_take(Agenda *agenda);

#endif
