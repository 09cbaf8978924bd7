/* Span by dimension, on a torus squeezed so that its first sides divide each other, and then
   expand. The names are those of Wang, Tseng, Ni and Sheu (1999); the construction is ours.

   The stage of an axis splits a line of classes. A hop along any axis from that one up to the last
   lane axis changes a node's class by 1, so a sender has one line a port pair, and each transfer
   stays within its band. The rest of the path stays among the nodes that differ from the target
   only along lower axes, where no other transfer goes. */
#include "schedule/broadcast/methods.h"
#include "schedule/broadcast/split.h"

#include <stdlib.h>

typedef struct Span {
    const Lattice *lattice;
    TransferList *list;
    unsigned ports;
    unsigned lanes; /* the first axes, whose links a sender uses side by side */
    uint32_t squeezed[WEFT_MAX_DIMENSIONS];
    uint32_t at[WEFT_MAX_DIMENSIONS]; /* the end of the path, in squeezed coordinates */
} Span;

static uint32_t real_coordinate(const Span *span, unsigned axis, uint32_t squeezed)
{
    return (uint32_t)((uint64_t)squeezed * span->lattice->sides[axis] / span->squeezed[axis]);
}

/* The first squeezed coordinate at or after a real one. */
static uint32_t squeezed_coordinate(const Span *span, unsigned axis, uint32_t real)
{
    uint32_t side = span->lattice->sides[axis];
    return (uint32_t)(((uint64_t)real * span->squeezed[axis] + side - 1) / side);
}

static void stand_at(Span *span, uint32_t node)
{
    for (unsigned axis = 0; axis < span->lattice->axes; axis++)
        span->at[axis] =
            squeezed_coordinate(span, axis, lattice_coordinate(span->lattice, node, axis));
}

static uint32_t class_sum(const Span *span, unsigned stage)
{
    uint32_t sum = span->at[stage];
    for (unsigned axis = stage + 1; axis < span->lanes; axis++)
        sum += span->at[axis];
    return sum;
}

static bool walk(Span *span, unsigned axis, int32_t hops)
{
    if (hops == 0)
        return true;
    uint32_t side = span->lattice->sides[axis], from = real_coordinate(span, axis, span->at[axis]);
    span->at[axis] =
        (span->at[axis] + span->squeezed[axis] + (uint32_t)hops) % span->squeezed[axis];
    uint32_t up = (real_coordinate(span, axis, span->at[axis]) + side - from) % side;
    return path_walk(span->lattice, span->list, axis, (int32_t)(hops > 0 ? up : up - side));
}

static bool cross_band(Span *span, unsigned stage, SplitTarget target)
{
    unsigned lane = span->lanes - (unsigned)abs(target.rank);
    if (lane >= stage)
        return walk(span, lane, target.offset);
    if (lane == span->lanes - 1)
        return walk(span, stage, target.offset);
    return walk(span, lane, target.rank > 0 ? 1 : -1) && walk(span, stage, target.offset);
}

/* Ends the path where the next stage needs its senders: at class 0. */
static bool align_lower_axes(Span *span, unsigned stage)
{
    for (unsigned axis = 0; axis < stage; axis++) {
        uint32_t side = span->squeezed[axis], goal = 0;
        if (axis == stage - 1 && stage < span->lanes)
            goal = (side - class_sum(span, stage) % side) % side;
        if (!walk(span, axis, ring_shorter_way(span->at[axis], goal, side)))
            return false;
    }
    return true;
}

static bool span_round(Span *span, unsigned stage, unsigned round)
{
    uint32_t length = span->squeezed[stage], owner = split_owner(length, span->ports);
    size_t informed = span->list->count + 1;
    span->list->steps++;
    for (size_t i = 0; i < informed; i++) {
        SplitTarget targets[LATTICE_MOST_LINKS];
        uint32_t sender = informed_node(span->list, i);
        stand_at(span, sender);
        uint32_t position = (owner + class_sum(span, stage)) % length;
        unsigned count = split_targets(length, span->ports, round, position, targets);
        for (unsigned k = 0; k < count; k++) {
            stand_at(span, sender);
            if (!transfers_begin(span->list, sender) || !cross_band(span, stage, targets[k]) ||
                !align_lower_axes(span, stage))
                return false;
        }
    }
    return true;
}

/* The coordinates that the squeeze skipped are never adjacent, so one step fills them. */
static bool expand(Span *span, unsigned axis)
{
    const Lattice *lattice = span->lattice;
    size_t informed = span->list->count + 1;
    span->list->steps++;
    for (size_t i = 0; i < informed; i++) {
        uint32_t sender = informed_node(span->list, i);
        uint32_t next = lattice_coordinate(lattice, sender, axis) + 1;
        bool skipped = real_coordinate(span, axis, squeezed_coordinate(span, axis, next)) != next;
        if (skipped &&
            !(transfers_begin(span->list, sender) && path_walk(lattice, span->list, axis, 1)))
            return false;
    }
    return true;
}

static bool span_with_ports(const Lattice *lattice, unsigned ports, TransferList *list)
{
    Span span = {.lattice = lattice, .list = list, .ports = ports, .lanes = (ports + 1) / 2};
    for (unsigned axis = 0; axis < lattice->axes; axis++) {
        span.squeezed[axis] = lattice->sides[axis];
        if (axis > 0 && axis < span.lanes)
            span.squeezed[axis] -= lattice->sides[axis] % span.squeezed[axis - 1];
    }
    for (unsigned stage = lattice->axes; stage-- > 0;)
        for (unsigned round = 0; round < split_rounds(span.squeezed[stage], ports); round++)
            if (!span_round(&span, stage, round))
                return false;
    for (unsigned axis = 0; axis < lattice->axes; axis++)
        if (span.squeezed[axis] < lattice->sides[axis] && !expand(&span, axis))
            return false;
    return true;
}

bool build_span(const Lattice *lattice, TransferList *list)
{
    return span_with_ports(lattice, lattice->ports, list);
}

/* With two ports there is one lane and no squeeze: one axis after another. */
bool build_dimension(const Lattice *lattice, TransferList *list)
{
    return span_with_ports(lattice, lattice->ports < 2 ? 1 : 2, list);
}
