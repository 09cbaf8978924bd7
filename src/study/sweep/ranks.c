/* weft_cluster_sweep: rank 0 hands points to the ranks as they come free, and runs some itself.
   It sends a SweepJob, or an empty message to stop; the answer is a result or a failure in JSON. */
#include "core/error.h"
#include "study/sweep/sweep.h"

#include <stdlib.h>
#include <string.h>
#include <weft/cluster.h>

typedef struct Assignment {
    SweepJob job;
    bool busy;
} Assignment;

typedef struct Foreman {
    const weft_cluster *cluster;
    Sweep *sweep;
    Assignment *assignments; /* by rank */
    uint32_t busy;
    bool stopping;
    weft_status status;
    weft_error *error;
} Foreman;

static void note_status(Foreman *foreman, weft_status status, const weft_error *error)
{
    if (status != WEFT_OK && foreman->status == WEFT_OK)
        foreman->status = weft_fail(foreman->error, status, "%s", error->message);
    foreman->stopping |= status != WEFT_OK;
}

static weft_status read_answer(Sweep *sweep, SweepJob job, const char *text, size_t size,
                               weft_error *error)
{
    json_t *answer = json_loadb(text, size, 0, NULL);
    const char *message;
    int failure;
    if (!answer)
        return NO_MEMORY(error);
    weft_status status =
        json_unpack(answer, "{si ss}", "failure", &failure, "message", &message) == 0
            ? weft_fail(error, (weft_status)failure, "%s", message)
            : sweep_give(sweep, job, answer, error);
    json_decref(answer);
    return status;
}

static bool collect_answer(Foreman *foreman, bool wait)
{
    uint32_t from;
    size_t size;
    weft_error error;
    char *text = foreman->cluster->receive(foreman->cluster->user, wait, &from, &size);
    if (!text)
        return false;
    Assignment *assignment = &foreman->assignments[from];
    note_status(foreman, read_answer(foreman->sweep, assignment->job, text, size, &error), &error);
    assignment->busy = false;
    foreman->busy--;
    free(text);
    return true;
}

static void attend_to_ranks(Foreman *foreman)
{
    const weft_cluster *cluster = foreman->cluster;
    weft_error error;
    bool go_on = true;
    while (foreman->busy > 0 && collect_answer(foreman, false))
        continue;
    if (!foreman->stopping)
        note_status(foreman, sweep_poll(foreman->sweep, &go_on, &error), &error);
    foreman->stopping |= !go_on;
    for (uint32_t rank = 1; rank < cluster->size && !foreman->stopping; rank++) {
        Assignment *assignment = &foreman->assignments[rank];
        if (assignment->busy)
            continue;
        if (!sweep_take(foreman->sweep, &assignment->job))
            break;
        cluster->send(cluster->user, rank, (const char *)&assignment->job, sizeof(SweepJob));
        assignment->busy = true;
        foreman->busy++;
    }
}

static bool attend_during_point(void *user, const weft_progress *progress)
{
    (void)progress;
    attend_to_ranks(user);
    return !((const Foreman *)user)->stopping;
}

static void run_own_point(Foreman *foreman, SweepJob job)
{
    weft_monitor monitor = {.progress = attend_during_point, .user = foreman};
    weft_result *result;
    weft_error error;
    weft_status status =
        sweep_run_job(foreman->sweep, job, foreman->sweep->threads, &monitor, &result, &error);
    if (status == WEFT_OK)
        status = sweep_give(foreman->sweep, job, result->document, &error);
    weft_result_destroy(result);
    note_status(foreman, status, &error);
}

static void direct(Foreman *foreman)
{
    for (attend_to_ranks(foreman); !foreman->stopping && !sweep_finished(foreman->sweep);
         attend_to_ranks(foreman)) {
        SweepJob job;
        if (sweep_take(foreman->sweep, &job))
            run_own_point(foreman, job);
        else
            collect_answer(foreman, true);
    }
}

static weft_status lead(const weft_cluster *cluster, Sweep *sweep, weft_result **result,
                        weft_error *error)
{
    Foreman foreman = {cluster, sweep, calloc(cluster->size, sizeof(Assignment)), .error = error};
    if (foreman.assignments)
        direct(&foreman);
    else
        foreman.status = NO_MEMORY(error);
    for (uint32_t rank = 1; rank < cluster->size; rank++)
        cluster->send(cluster->user, rank, "", 0);
    while (foreman.assignments && foreman.busy > 0)
        collect_answer(&foreman, true);
    free(foreman.assignments);
    TRY(foreman.status);
    return sweep_conclude(sweep, result, error);
}

typedef struct Hand {
    const weft_cluster *cluster;
    bool dismissed;
} Hand;

/* False if there is no job. */
static bool take_order(Hand *hand, bool wait, SweepJob *job)
{
    uint32_t from;
    size_t size = 0;
    char *order =
        hand->dismissed ? NULL : hand->cluster->receive(hand->cluster->user, wait, &from, &size);
    if (!order)
        return false;
    hand->dismissed = size != sizeof *job;
    if (!hand->dismissed)
        memcpy(job, order, size);
    free(order);
    return !hand->dismissed;
}

static bool still_wanted(void *user, const weft_progress *progress)
{
    (void)progress;
    SweepJob none;
    take_order(user, false, &none);
    return !((const Hand *)user)->dismissed;
}

static void follow(const weft_cluster *cluster, const Sweep *sweep)
{
    Hand hand = {cluster, false};
    weft_monitor monitor = {.progress = still_wanted, .user = &hand};
    for (SweepJob job; take_order(&hand, true, &job);) {
        weft_result *result;
        weft_error error;
        weft_status status = sweep_run_job(sweep, job, sweep->threads, &monitor, &result, &error);
        json_t *answer = status == WEFT_OK ? json_incref(result->document)
                                           : json_pack("{si so}", "failure", (int)status, "message",
                                                       json_user_text(error.message));
        char *text = json_dumps(answer, JSON_COMPACT);
        cluster->send(cluster->user, 0, text ? text : "", text ? strlen(text) : 0);
        free(text);
        json_decref(answer);
        weft_result_destroy(result);
    }
}

weft_status weft_cluster_sweep(const weft_context *context, const weft_options *options,
                               const weft_cluster *cluster, const char *checkpoint,
                               const weft_monitor *monitor, weft_result **result, weft_error *error)
{
    bool leads = cluster->rank == 0;
    Sweep sweep;
    *result = NULL;
    weft_status status = sweep_open(context, options, leads ? checkpoint : NULL,
                                    leads ? monitor : NULL, &sweep, error);
    /* Ranks already fill a machine's cores, unless there is only one on it. */
    sweep.threads = (uint32_t)weft_options_integer(options, "threads");
    if (sweep.threads == 0 && cluster->ranks_here > 1)
        sweep.threads = 1;
    uint64_t all_open = status == WEFT_OK;
    cluster->reduce(cluster->user, &all_open, 1, WEFT_LEAST);
    if (all_open && leads)
        status = lead(cluster, &sweep, result, error);
    else if (all_open)
        follow(cluster, &sweep);
    else if (status == WEFT_OK && leads)
        status =
            BAD_INPUT(error, "another rank cannot start the sweep; does it see the same files?");
    sweep_close(&sweep);
    return status;
}
