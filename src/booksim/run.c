/* Runs a config's simulations and batches in turn. The last one is the result's subject. */
#include "booksim/loaded.h"
#include "booksim/summary.h"
#include "core/error.h"
#include "core/options.h"

#include <math.h>
#include <stdlib.h>

typedef struct Series {
    const weft_booksim *booksim;
    uint32_t threads;
    const weft_monitor *monitor;
    double began;
    uint64_t runs_made, runs_wanted;
    Course course;   /* of the latest run */
    Figures batches; /* of the latest simulation */
    Figures overall;
    json_t *simulations, *document;
} Series;

/* BookSim's own test passes a network in overload as long as its latency is under a limit. */
static bool backlog_grew(const Outcome *outcome)
{
    static const double share = 0.02, deviations = 3;
    const SimTally *start = &outcome->opening.total, *end = &outcome->closing.total;
    double created = (double)(end->created.packets - start->created.packets);
    /* A network that starts empty has first to fill. */
    uint64_t gone = outcome->opening.cycle > 0 ? end->delivered.packets - start->delivered.packets
                                               : end->injected.packets;
    return created - (double)gone > fmax(share * created, deviations * sqrt(created));
}

static void judge(Course *course, bool batch)
{
    Outcome *outcome = &course->outcome;
    outcome->stop = batch ? STOP_FINISHED : STOP_CYCLES;
    outcome->interrupted = course->ending == ENDING_INTERRUPTED;
    if (course->ending == ENDING_DEADLOCK)
        outcome->status = RUN_DEADLOCK;
    else if (course->ending == ENDING_UNSTABLE || (!batch && backlog_grew(outcome)))
        outcome->status = RUN_SATURATED;
}

static bool put_cycles(json_t *object, const char *name, uint64_t cycles)
{
    return json_object_set_new(object, name, json_integer((json_int_t)cycles)) == 0;
}

/* With the window in its config, `weft run` measures the same packets. */
static weft_status record_times(const Course *course, json_t *document, weft_error *error)
{
    json_t *config = json_object_get(document, "config");
    uint64_t start = course->outcome.opening.cycle, end = course->outcome.closing.cycle;
    return put_cycles(config, "warmup", start) && put_cycles(config, "cycles", end - start) &&
                   put_cycles(document, "cycles", course->time_taken)
               ? WEFT_OK
               : NO_MEMORY(error);
}

static weft_status describe(Series *series, const Setup *setup, Sim *sim, weft_error *error)
{
    const Outcome *outcome = &series->course.outcome;
    bool batch = series->booksim->procedure.type == SIM_TYPE_BATCH;
    judge(&series->course, batch);
    series->document = outcome_start_document(setup);
    if (!series->document)
        return NO_MEMORY(error);
    TRY(outcome_describe(setup, sim, outcome, series->document, error));
    if (!batch)
        TRY(record_times(&series->course, series->document, error));
    return outcome_describe_host(sim, series->began, series->document, error);
}

static weft_status follow(Series *series, const Setup *setup, Sim *sim, weft_error *error)
{
    const Procedure *procedure = &series->booksim->procedure;
    Course *course = &series->course;
    TRY(procedure_follow(procedure, setup, sim, series->monitor, course, error));
    Figures figures = figures_measure(procedure, course, sim, setup->topology->endpoints);
    figures_add_batch(&series->batches, &figures);
    if (++series->runs_made == series->runs_wanted || course->ending != ENDING_FINISHED)
        return describe(series, setup, sim, error);
    return WEFT_OK;
}

static weft_status simulate(Series *series, const Setup *setup, weft_error *error)
{
    SimConfig config = setup->sim;
    config.threads = series->threads;
    config.probes.flit_latency = true;
    Sim *sim;
    TRY(sim_create(&config, &sim, error));
    weft_status status = follow(series, setup, sim, error);
    sim_destroy(sim);
    return status;
}

/* A config's seed has 32 bits, so the number of the run, above them, makes a seed of its own. */
static weft_status run_next(Series *series, weft_error *error)
{
    enum { RUN_BITS = 21 };
    const weft_booksim *booksim = series->booksim;
    if (series->runs_made == 0)
        return simulate(series, &booksim->setup, error);
    uint64_t seed = (series->runs_made % (1 << RUN_BITS)) << 32 | booksim->seed;
    weft_options *options = weft_options_clone(booksim->setup.options);
    Setup setup = {0};
    weft_status status =
        options ? options_set_integer(options, "seed", (int64_t)seed, error) : NO_MEMORY(error);
    if (status == WEFT_OK)
        status = setup_create(booksim->setup.context, options, NULL, NULL, &setup, error);
    if (status == WEFT_OK)
        status = simulate(series, &setup, error);
    setup_destroy(&setup);
    weft_options_destroy(options);
    return status;
}

static weft_status run_simulation(Series *series, uint64_t batches, weft_error *error)
{
    const Course *course = &series->course;
    uint64_t earlier_batches = 0;
    series->batches = (Figures){0};
    for (uint64_t i = 0; i < batches && !series->document; i++) {
        earlier_batches += i > 0 ? course_duration(&series->booksim->procedure, course) : 0;
        TRY(run_next(series, error));
    }
    if (course->ending != ENDING_FINISHED)
        return WEFT_OK;
    figures_add_simulation(&series->overall, &series->batches);
    uint64_t time_taken = earlier_batches + course->time_taken;
    json_t *entry = json_pack("{sI sI}", "warmup", (json_int_t)course->warmup_end, "time_taken",
                              (json_int_t)time_taken);
    return json_array_append_new(series->simulations, entry) == 0 ? WEFT_OK : NO_MEMORY(error);
}

static weft_status run_series(Series *series, weft_error *error)
{
    const weft_booksim *booksim = series->booksim;
    uint64_t batches = booksim->procedure.type == SIM_TYPE_BATCH
                           ? (uint64_t)config_integer(&booksim->config, "batch_count")
                           : 1;
    series->runs_wanted = batches * (uint64_t)config_integer(&booksim->config, "sim_count");
    while (!series->document)
        TRY(run_simulation(series, batches, error));
    json_t *summary =
        summary_to_json(booksim, &series->course, &series->overall, series->simulations);
    return json_object_set_new(series->document, "booksim", summary) == 0 ? WEFT_OK
                                                                          : NO_MEMORY(error);
}

weft_status weft_booksim_run(const weft_booksim *booksim, uint32_t threads,
                             const weft_monitor *monitor, weft_result **result, weft_error *error)
{
    *result = NULL;
    if (threads > SIM_MAX_THREADS)
        return BAD_INPUT(error, "%u threads are too many; the limit is %d", threads,
                         SIM_MAX_THREADS);
    Series series = {.booksim = booksim,
                     .threads = threads,
                     .monitor = monitor,
                     .began = wall_seconds(),
                     .simulations = json_array()};
    weft_status status = series.simulations ? run_series(&series, error) : NO_MEMORY(error);
    json_decref(series.simulations);
    free(series.course.outcome.deadlock);
    if (status == WEFT_OK)
        return result_wrap(series.document, result, error);
    json_decref(series.document);
    return status;
}
