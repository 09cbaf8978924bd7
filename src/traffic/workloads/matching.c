#include "traffic/workloads/matching.h"

#include "core/error.h"

#include <stdlib.h>

weft_status matching_start(Matching *matching, const Goal *goal, weft_error *error)
{
    *matching = (Matching){goal, calloc(goal->ranks, sizeof(RankQueues)),
                           calloc(goal->count, sizeof(MatchState))};
    return matching->ranks && matching->states ? WEFT_OK : NO_MEMORY(error);
}

void matching_free(Matching *matching)
{
    free(matching->ranks);
    free(matching->states);
}

static void append(Matching *matching, OperationQueue *queue, uint32_t operation)
{
    matching->states[operation].next = GOAL_NONE;
    *(queue->last ? &matching->states[queue->last].next : &queue->first) = operation;
    queue->last = operation;
}

static void unlink_after(Matching *matching, OperationQueue *queue, uint32_t before,
                         uint32_t operation)
{
    *(before ? &matching->states[before].next : &queue->first) = matching->states[operation].next;
    if (queue->last == operation)
        queue->last = before;
}

static bool fit(const GoalOperation *a, const GoalOperation *b)
{
    return a->kind == GOAL_SEND ? goal_fits(a, b) : goal_fits(b, a);
}

/* Pairs an operation with the first that fits among `others`, or else lets it wait. */
static void pair_or_wait(Matching *matching, uint32_t operation, OperationQueue *others,
                         OperationQueue *waiting)
{
    const GoalOperation *operations = matching->goal->operations;
    uint32_t before = GOAL_NONE, other = others->first;
    for (; other && !fit(&operations[operation], &operations[other]);
         other = matching->states[other].next)
        before = other;
    if (!other) {
        append(matching, waiting, operation);
        return;
    }
    unlink_after(matching, others, before, other);
    matching->states[operation].partner = other;
    matching->states[other].partner = operation;
}

void matching_send(Matching *matching, uint32_t send)
{
    append(matching, &matching->ranks[matching->goal->operations[send].rank].under_way, send);
}

bool matching_post(Matching *matching, uint32_t receive)
{
    RankQueues *rank = &matching->ranks[matching->goal->operations[receive].rank];
    pair_or_wait(matching, receive, &rank->unexpected, &rank->posted);
    return matching->states[matching->states[receive].partner].arrived;
}

/* The network may reorder messages, so the earlier ones of this pair of ranks are matched first. */
uint32_t matching_arrive(Matching *matching, uint32_t send)
{
    const GoalOperation *operations = matching->goal->operations;
    OperationQueue *under_way = &matching->ranks[operations[send].rank].under_way;
    RankQueues *receiver = &matching->ranks[operations[send].peer];
    for (uint32_t before = GOAL_NONE, at = under_way->first, next;
         !matching->states[send].announced; at = next) {
        next = matching->states[at].next;
        if (operations[at].peer != operations[send].peer) {
            before = at;
            continue;
        }
        unlink_after(matching, under_way, before, at);
        matching->states[at].announced = true;
        pair_or_wait(matching, at, &receiver->posted, &receiver->unexpected);
    }
    matching->states[send].arrived = true;
    return matching->states[send].partner;
}
