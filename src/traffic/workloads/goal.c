/* Runs a GOAL program (Hoefler, Siebert and Lumsdaine 2009). A send ends when its last flit has
 * left, a receive when its message has arrived, and the calcs of one cpu run one after another. */
#include "core/error.h"
#include "traffic/agenda.h"
#include "traffic/workload.h"
#include "traffic/workloads/matching.h"

#include <inttypes.h>
#include <stdlib.h>

typedef enum Event { READY, CALC_STARTS, CALC_ENDS, EVENT_KINDS } Event;

typedef struct Program {
    Goal goal;
    Matching matching;
    Agenda agenda;
    uint32_t *waits;    /* an operation */
    uint64_t *cpu_free; /* the cycle at which each cpu of each rank has done its calcs */
    bool acknowledged;
} Program;

static const weft_parameter parameters[] = {
    {"file", WEFT_PATH, .help = "GOAL text", .positional = true, .required = true},
    {"send", WEFT_CHOICE, "departure",
     .help = "when a send ends: as its last flit leaves, or as it arrives",
     .choices = "departure|arrival"},
    {0},
};

static weft_status plan(Program *program, uint64_t cycle, uint32_t operation, Event event,
                        weft_error *error)
{
    return agenda_add(&program->agenda, cycle, (uint64_t)operation * EVENT_KINDS + event, error);
}

static weft_status create(Workload *workload, const weft_arguments *arguments, weft_error *error)
{
    Program *program = workload->data = calloc(1, sizeof *program);
    if (!program)
        return NO_MEMORY(error);
    const Goal *goal = &program->goal;
    TRY(goal_read(weft_argument_text(arguments, "file"), &program->goal, error));
    TRY(matching_start(&program->matching, goal, error));
    workload->ranks = goal->ranks;
    program->acknowledged = weft_argument_integer(arguments, "send");
    program->waits = goal_count_waits(goal);
    program->cpu_free = calloc((size_t)goal->ranks * goal->cpus, sizeof *program->cpu_free);
    if (!program->waits || !program->cpu_free)
        return NO_MEMORY(error);
    for (uint32_t operation = 1; operation < goal->count; operation++)
        if (program->waits[operation] == 0)
            TRY(plan(program, 0, operation, READY, error));
    return WEFT_OK;
}

static void destroy(void *data)
{
    Program *program = data;
    matching_free(&program->matching);
    goal_free(&program->goal);
    free(program->agenda.heap);
    free(program->waits);
    free(program->cpu_free);
    free(program);
}

/* Lets those go that waited for an operation's start, or for its end. */
static weft_status release(Workload *workload, uint32_t operation, bool at_start, weft_error *error)
{
    Program *program = workload->data;
    const Goal *goal = &program->goal;
    workload->rank_cycles[goal->operations[operation].rank] = workload->now;
    for (uint32_t at = goal->operations[operation].first_edge; at; at = goal->edges[at].next) {
        const GoalEdge *edge = &goal->edges[at];
        if (edge->at_start == at_start && --program->waits[edge->waiter] == 0)
            TRY(plan(program, workload->now, edge->waiter, READY, error));
    }
    return WEFT_OK;
}

static weft_status queue_calc(Workload *workload, uint32_t index, weft_error *error)
{
    Program *program = workload->data;
    const GoalOperation *calc = &program->goal.operations[index];
    uint64_t *free_at = &program->cpu_free[(size_t)calc->rank * program->goal.cpus + calc->cpu];
    uint64_t start = *free_at > workload->now ? *free_at : workload->now;
    *free_at = start + units_cycles(&workload->units, (double)calc->amount);
    if (*free_at > LATEST_CYCLE)
        return BAD_INPUT(error,
                         "%s:%u: this calc would end past cycle %" PRIu64
                         "; its time is read in nanoseconds",
                         program->goal.path, calc->line, LATEST_CYCLE);
    TRY(plan(program, start, index, CALC_STARTS, error));
    return plan(program, *free_at, index, CALC_ENDS, error);
}

static weft_status begin(Workload *workload, uint32_t index, weft_error *error)
{
    Program *program = workload->data;
    const GoalOperation *operation = &program->goal.operations[index];
    if (operation->kind == GOAL_CALC)
        return queue_calc(workload, index, error);
    TRY(release(workload, index, true, error));
    if (operation->kind == GOAL_RECEIVE)
        return matching_post(&program->matching, index) ? release(workload, index, false, error)
                                                        : WEFT_OK;
    matching_send(&program->matching, index);
    Message message = {operation->rank, operation->peer,
                       units_flits(&workload->units, operation->amount), index,
                       .tell_departure = !program->acknowledged};
    return workload->send(workload, message, error);
}

static weft_status act(Workload *workload, weft_error *error)
{
    Program *program = workload->data;
    while ((workload->next_cycle = agenda_next_cycle(&program->agenda)) <= workload->now) {
        uint64_t subject = agenda_take(&program->agenda), event = subject % EVENT_KINDS;
        uint32_t operation = (uint32_t)(subject / EVENT_KINDS);
        TRY(event == READY ? begin(workload, operation, error)
                           : release(workload, operation, event == CALC_STARTS, error));
    }
    return WEFT_OK;
}

static weft_status departed(Workload *workload, const Message *message, weft_error *error)
{
    return release(workload, (uint32_t)message->tag, false, error);
}

static weft_status delivered(Workload *workload, const Message *message, weft_error *error)
{
    Program *program = workload->data;
    if (program->acknowledged)
        TRY(departed(workload, message, error));
    uint32_t receive = matching_arrive(&program->matching, (uint32_t)message->tag);
    return receive ? release(workload, receive, false, error) : WEFT_OK;
}

/* A send that would fit the receive but never started, or GOAL_NONE. */
static uint32_t stuck_sender(const Program *program, const GoalOperation *receive)
{
    for (uint32_t index = 1; index < program->goal.count; index++) {
        const GoalOperation *send = &program->goal.operations[index];
        if (send->kind == GOAL_SEND && program->waits[index] > 0 && send->peer == receive->rank &&
            goal_fits(send, receive))
            return index;
    }
    return GOAL_NONE;
}

/* Blames a receive that nothing could match, if there is one among the first few, since the others
 * may only be waiting for it. */
static weft_status refuse_unmatched(const Program *program, weft_error *error)
{
    enum { MOST_TRIED = 256 };
    const Goal *goal = &program->goal;
    char name[GOAL_NAME_SIZE], other[GOAL_NAME_SIZE];
    uint32_t receive = GOAL_NONE, send = GOAL_NONE;
    for (uint32_t rank = 0, tried = 0; rank < goal->ranks && tried < MOST_TRIED; rank++) {
        uint32_t at = program->matching.ranks[rank].posted.first;
        for (; at && tried++ < MOST_TRIED; at = program->matching.states[at].next) {
            uint32_t stuck = stuck_sender(program, &goal->operations[at]);
            if (!stuck)
                return BAD_INPUT(
                    error,
                    "%s:%u: unmatched receive: no send is left for %s; check its source and tag",
                    goal->path, goal->operations[at].line, goal_name(goal, at, name));
            send = receive ? send : stuck;
            receive = receive ? receive : at;
        }
    }
    if (!receive)
        return WEFT_OK;
    return BAD_INPUT(error,
                     "%s:%u: unmatched receive: %s needs %s at line %u, which waits for another "
                     "receive, as in a dependency cycle between ranks",
                     goal->path, goal->operations[receive].line, goal_name(goal, receive, name),
                     goal_name(goal, send, other), goal->operations[send].line);
}

static weft_status finish(Workload *workload, weft_error *error)
{
    const Program *program = workload->data;
    const Goal *goal = &program->goal;
    TRY(refuse_unmatched(program, error));
    for (uint32_t rank = 0; rank < goal->ranks; rank++) {
        uint32_t send = program->matching.ranks[rank].unexpected.first;
        char name[GOAL_NAME_SIZE];
        if (send) {
            monitor_warn(workload->monitor, "%s:%u: no receive takes %s", goal->path,
                         goal->operations[send].line, goal_name(goal, send, name));
            break;
        }
    }
    return WEFT_OK;
}

const WorkloadDescriptor goal_workload = {
    WORKLOAD("goal", "sends, receives and computation with dependencies, in GOAL text", parameters),
    .create = create,
    .destroy = destroy,
    .act = act,
    .departed = departed,
    .delivered = delivered,
    .finish = finish,
};
