#include "sim/arena.h"

#include "sim/pages.h"

#include <stdint.h>
#include <stdlib.h>

enum { ALIGNMENT = 16, FIRST_ROOM = 1 << 18, GROWTH = 32, MOST_ROOM = 1 << 24 };

struct Arena {
    Arena *older;
    size_t used, room;
    _Alignas(ALIGNMENT) char bytes[];
};

static Arena *grown(Arena *older, size_t bytes)
{
    size_t room = FIRST_ROOM;
    if (older)
        room = older->room < MOST_ROOM / GROWTH ? GROWTH * older->room : MOST_ROOM;
    room = room > bytes ? room : bytes;
    Arena *arena = calloc(1, sizeof *arena + room);
    if (!arena)
        return NULL;
    /* A large piece may be a table of which little is used. */
    if (bytes < HUGE_PAGE)
        advise_huge_pages(arena, room);
    arena->older = older;
    arena->room = room;
    return arena;
}

void *arena_take(Arena **arena, size_t bytes)
{
    if (bytes > SIZE_MAX / 2)
        return NULL;
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    Arena *newest = *arena;
    if (!newest || bytes > newest->room - newest->used)
        newest = grown(newest, bytes);
    if (!newest)
        return NULL;
    *arena = newest;
    newest->used += bytes;
    return newest->bytes + newest->used - bytes;
}

void arena_release(Arena *arena)
{
    while (arena) {
        Arena *older = arena->older;
        free(arena);
        arena = older;
    }
}
