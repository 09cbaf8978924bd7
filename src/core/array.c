#include "core/array.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

bool array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return true;
    if (needed > SIZE_MAX / 2 / item_size)
        return false;
    size_t grown = *capacity * 2 > needed ? *capacity * 2 : needed;
    char *array;
    memcpy(&array, items, sizeof array);
    array = realloc(array, grown * item_size);
    if (!array)
        return false;
    memset(array + *capacity * item_size, 0, (grown - *capacity) * item_size);
    memcpy(items, &array, sizeof array);
    *capacity = grown;
    return true;
}
