/* Growth of plain arrays. */
#ifndef WEFT_CORE_ARRAY_H
#define WEFT_CORE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

/* Makes room for `needed` items in the array that `items` points to, doubling as it grows. New
   items are zero. False if memory runs out, and the array is then as it was. */
bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

#define ARRAY_RESERVE(items, capacity, needed)                                                     \
    ((needed) <= (capacity) || array_reserve(&(items), &(capacity), needed, sizeof *(items)))

#endif
