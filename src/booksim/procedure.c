#include "booksim/procedure.h"

#include "core/error.h"

#include <math.h>

enum {
    CALM_PERIODS = 3,      /* in a row end the measurement */
    CHECK_INTERVAL = 1000, /* cycles between checks for an interrupt, a deadlock or instability */
    DEADLOCK_PATIENCE = 256
};

/* A class's figures since its statistics were last cleared. */
typedef struct Trend {
    double latency, rate;
} Trend;

typedef struct Driver {
    const Procedure *procedure;
    const Setup *setup;
    Sim *sim;
    const weft_monitor *monitor;
    Course *course;
    Trend previous[SIM_MAX_CLASSES];
} Driver;

weft_status procedure_read(const Config *config, Procedure *procedure, weft_error *error)
{
    int type;
    TRY(config_choose(config, "sim_type", excerpt_of(config_text(config, "sim_type")),
                      "latency|throughput|batch", &type, error));
    *procedure = (Procedure){.type = (SimType)type,
                             .period = (uint64_t)config_integer(config, "sample_period"),
                             .warmup_periods = (uint64_t)config_integer(config, "warmup_periods"),
                             .most_periods = (uint64_t)config_integer(config, "max_samples"),
                             .include_queuing = config_integer(config, "include_queuing"),
                             .class_count = (uint32_t)config_integer(config, "classes")};
    for (unsigned i = 0; i < procedure->class_count; i++)
        procedure->rules[i] = (ClassRules){
            class_integer(config, "measure_stats", i),
            class_real(config, "latency_thres", i),
            {class_real(config, "warmup_thres", i), class_real(config, "acc_warmup_thres", i)},
            {class_real(config, "stopping_thres", i), class_real(config, "acc_stopping_thres", i)}};
    return WEFT_OK;
}

static bool going(const Driver *driver)
{
    return driver->course->ending == ENDING_FINISHED;
}

static void take_tallies(Driver *driver)
{
    reading_take(driver->setup, driver->sim, &driver->course->latest);
}

static weft_status advance(Driver *driver, uint64_t cycles, const char *activity, weft_error *error)
{
    uint64_t now = sim_now(driver->sim), end = now + cycles;
    if (end > SIM_LAST_CYCLE)
        return BAD_INPUT(error, "the run is too long; lower sample_period or max_samples");
    for (; now < end && going(driver); now = sim_now(driver->sim)) {
        /* Strides grow with the clock, so that a long and nearly idle run costs few of them. */
        uint64_t stride = CHECK_INTERVAL + now / 256;
        TRY(sim_advance(driver->sim, end - now > stride ? now + stride : end, error));
        weft_progress progress = {activity, (double)sim_now(driver->sim), 0, "cycles"};
        if (!monitor_progress(driver->monitor, progress))
            driver->course->ending = ENDING_INTERRUPTED;
    }
    take_tallies(driver);
    return WEFT_OK;
}

static weft_status look_for_deadlock(Driver *driver, weft_error *error)
{
    Course *course = driver->course;
    TRY(sim_find_deadlock(driver->sim, DEADLOCK_PATIENCE, &course->outcome.deadlock,
                          &course->outcome.deadlock_length, error));
    if (course->outcome.deadlock_length > 0)
        course->ending = ENDING_DEADLOCK;
    return WEFT_OK;
}

static uint64_t last_delivery(const Driver *driver)
{
    return driver->course->latest.total.last_delivery;
}

/* BookSim counts a packet from when it reaches the front of its source's queue. That matters only
   where the queue may be long: in an overload that the latency limit does not stop. */
static void open_window(Driver *driver)
{
    const Procedure *procedure = driver->procedure;
    Course *course = driver->course;
    sim_start_measuring(driver->sim,
                        procedure->type == SIM_TYPE_THROUGHPUT || !procedure->include_queuing);
    course->outcome.opening = course->latest;
}

static void close_window(Driver *driver)
{
    Course *course = driver->course;
    sim_stop_measuring(driver->sim);
    course->outcome.closing = course->latest;
}

static double measured_latency(const Driver *driver, const SimTally *tally)
{
    const SimSpread *spread =
        driver->procedure->include_queuing ? &tally->latency : &tally->network_latency;
    return (double)spread->sum / (double)tally->measured.packets;
}

/* The mean over the latencies of finished packets and the ages of flits in the network. */
static double latency_with_flits_in_flight(const Driver *driver, uint32_t traffic_class)
{
    const SimTally *start = &driver->course->outcome.opening.classes[traffic_class];
    const SimTally *now = &driver->course->latest.classes[traffic_class];
    if (!driver->procedure->include_queuing)
        return measured_latency(driver, now);
    double sum = (double)(now->latency_sum - start->latency_sum);
    double count = (double)(now->delivered.packets - start->delivered.packets);
    double flits = (double)(now->injected.flits - now->delivered.flits);
    if (flits > 0)
        sum += flits * (double)now->waiting_time /
               (double)(now->created.packets - now->delivered.packets);
    return sum / (count + flits);
}

static void test_stability(Driver *driver)
{
    const Procedure *procedure = driver->procedure;
    for (uint32_t i = 0; i < procedure->class_count && going(driver); i++) {
        const ClassRules *rules = &procedure->rules[i];
        if (procedure->type == SIM_TYPE_LATENCY && rules->measured && rules->latency_limit >= 0 &&
            latency_with_flits_in_flight(driver, i) > rules->latency_limit) {
            driver->course->ending = ENDING_UNSTABLE;
            driver->course->unstable_class = i;
        }
    }
}

static bool changed(double now, double before, double tolerance)
{
    return tolerance >= 0 && fabs((now - before) / now) > tolerance;
}

/* Whether no measured class has changed since the period before. */
static bool follow_trends(Driver *driver)
{
    const Procedure *procedure = driver->procedure;
    const Course *course = driver->course;
    double cycles = (double)(sim_now(driver->sim) - course->outcome.opening.cycle);
    bool calm = true;
    for (uint32_t i = 0; i < procedure->class_count; i++) {
        const ClassRules *rules = &procedure->rules[i];
        Tolerance tolerance = course->warmup_end ? rules->measuring : rules->warming;
        uint64_t flits = course->latest.classes[i].delivered.flits -
                         course->outcome.opening.classes[i].delivered.flits;
        Trend now = {measured_latency(driver, &course->latest.classes[i]), (double)flits / cycles};
        bool latency_changed = procedure->type == SIM_TYPE_LATENCY &&
                               changed(now.latency, driver->previous[i].latency, tolerance.latency);
        if (rules->measured &&
            (latency_changed || changed(now.rate, driver->previous[i].rate, tolerance.rate)))
            calm = false;
        driver->previous[i] = now;
    }
    return calm;
}

static weft_status run_period(Driver *driver, bool *calm, weft_error *error)
{
    TRY(advance(driver, driver->procedure->period,
                driver->course->warmup_end ? "measuring" : "warming up", error));
    *calm = follow_trends(driver);
    test_stability(driver);
    bool stalled = sim_now(driver->sim) > last_delivery(driver) + DEADLOCK_PATIENCE;
    return stalled && going(driver) ? look_for_deadlock(driver, error) : WEFT_OK;
}

static weft_status run_periods(Driver *driver, weft_error *error)
{
    const Procedure *procedure = driver->procedure;
    Course *course = driver->course;
    uint64_t periods = 0;
    bool calm;
    while (!course->warmup_end && periods < procedure->most_periods && going(driver)) {
        if (periods++ % 2 == 0)
            open_window(driver);
        TRY(run_period(driver, &calm, error));
        if (going(driver) &&
            (procedure->warmup_periods > 0 ? periods >= procedure->warmup_periods : calm))
            course->warmup_end = sim_now(driver->sim);
    }
    if (!course->warmup_end && going(driver))
        course->ending = ENDING_UNCONVERGED;
    /* With no period left, the figures are those of the last periods of warm-up. */
    if (going(driver) && periods < procedure->most_periods)
        open_window(driver);
    for (int streak = 0;
         streak < CALM_PERIODS && periods++ < procedure->most_periods && going(driver);) {
        TRY(run_period(driver, &calm, error));
        streak = calm ? streak + 1 : 0;
    }
    return WEFT_OK;
}

static bool measured_packets_remain(const Driver *driver)
{
    for (uint32_t i = 0; i < driver->procedure->class_count; i++)
        if (driver->procedure->rules[i].measured &&
            driver->course->latest.classes[i].measured_undelivered)
            return true;
    return false;
}

static bool any_packets_remain(const Driver *driver)
{
    const SimTally *total = &driver->course->latest.total;
    return total->unsent > 0 || total->created.packets > total->delivered.packets;
}

/* Strides grow with the time taken, so the sources overrun the last measured packet by little. */
static weft_status drain_measured_packets(Driver *driver, weft_error *error)
{
    for (uint64_t spent = 0; going(driver) && measured_packets_remain(driver);) {
        uint64_t stride = 4 + spent / 16, to_check = CHECK_INTERVAL - spent % CHECK_INTERVAL;
        stride = stride < to_check ? stride : to_check;
        TRY(advance(driver, stride, "draining", error));
        spent += stride;
        if (stride == to_check)
            test_stability(driver);
        if (stride == to_check && going(driver))
            TRY(look_for_deadlock(driver, error));
    }
    return WEFT_OK;
}

static weft_status empty_network(Driver *driver, const char *activity, weft_error *error)
{
    while (going(driver) && any_packets_remain(driver)) {
        TRY(advance(driver, CHECK_INTERVAL, activity, error));
        if (going(driver) && any_packets_remain(driver) &&
            sim_now(driver->sim) > last_delivery(driver) + DEADLOCK_PATIENCE)
            TRY(look_for_deadlock(driver, error));
    }
    return WEFT_OK;
}

static weft_status run_open_loop(Driver *driver, weft_error *error)
{
    TRY(run_periods(driver, error));
    close_window(driver);
    if (driver->procedure->type == SIM_TYPE_LATENCY)
        TRY(drain_measured_packets(driver, error));
    if (driver->course->ending == ENDING_UNSTABLE)
        return look_for_deadlock(driver, error);
    if (!going(driver))
        return WEFT_OK;
    sim_stop_sources(driver->sim, true);
    driver->course->time_taken = sim_now(driver->sim);
    take_tallies(driver);
    return empty_network(driver, "draining", error);
}

static weft_status run_batch(Driver *driver, weft_error *error)
{
    open_window(driver);
    TRY(empty_network(driver, "sending the batch", error));
    close_window(driver);
    if (going(driver))
        driver->course->outcome.closing.cycle = last_delivery(driver);
    return WEFT_OK;
}

weft_status procedure_follow(const Procedure *procedure, const Setup *setup, Sim *sim,
                             const weft_monitor *monitor, Course *course, weft_error *error)
{
    *course = (Course){0};
    Driver driver = {
        .procedure = procedure, .setup = setup, .sim = sim, .monitor = monitor, .course = course};
    take_tallies(&driver);
    TRY((procedure->type == SIM_TYPE_BATCH ? run_batch : run_open_loop)(&driver, error));
    /* BookSim's clock runs until every credit is back; this counts the last sink's. */
    uint64_t quiet = last_delivery(&driver) + 3 + setup->sim.router.credit_delay;
    if (!going(&driver))
        course->time_taken = sim_now(sim);
    else if (quiet > course->time_taken)
        course->time_taken = quiet;
    return WEFT_OK;
}
