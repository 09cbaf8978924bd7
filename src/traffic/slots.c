#include "traffic/slots.h"

#include "core/array.h"

#include <string.h>

uint32_t slots_take(Slots *slots)
{
    uint32_t slot = slots->first_free;
    if (slot) {
        memcpy(&slots->first_free, slots_at(slots, slot), sizeof slot);
    } else {
        size_t needed = slots->highest + (size_t)2;
        if (needed > UINT32_MAX ||
            (needed > slots->capacity &&
             !array_reserve(&slots->bytes, &slots->capacity, needed, slots->size)))
            return 0;
        slot = ++slots->highest;
    }
    slots->used++;
    memset(slots_at(slots, slot), 0, slots->size);
    return slot;
}

void slots_return(Slots *slots, uint32_t slot)
{
    memcpy(slots_at(slots, slot), &slots->first_free, sizeof slot);
    slots->first_free = slot;
    slots->used--;
}
