/* Records that come and go, named by small numbers that are used again. */
#ifndef WEFT_TRAFFIC_SLOTS_H
#define WEFT_TRAFFIC_SLOTS_H

#include <weft/status.h>

/* Start it with `size` alone, at least 4, and free `bytes`. No record has the number 0, so that can
 * end a list. */
typedef struct Slots {
    size_t size;
    char *bytes;
    size_t capacity;
    uint32_t highest, first_free, used;
} Slots;

/* A zeroed record, or 0 if memory runs out. Pointers to the others may move. */
uint32_t slots_take(Slots *slots);
void slots_return(Slots *slots, uint32_t slot);

static inline void *slots_at(const Slots *slots, uint32_t slot)
{
    return slots->bytes + slot * slots->size;
}

#endif
