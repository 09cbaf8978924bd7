/* Random simulations must end, lose nothing, deadlock only where `check` finds that they may, and
   give one result on any number of threads.

   usage: robust_configurations [COUNT [FIRST_SEED]]
   Refused cases do not count. With arguments, it prints each case before it runs. */
#include "formats/result.h"
#include "support/random_case.h"
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <weft/weft.h>

typedef struct Campaign {
    weft_context *context;
    size_t count;
    uint64_t seed;
    bool verbose;
    size_t ran, refused, deadlocked, threaded, swept, faults, by_source[SOURCE_KINDS];
} Campaign;

typedef struct Trial {
    Campaign *campaign;
    RandomCase drawn;
    weft_options *options;
    weft_error error;
} Trial;

#define EXPECT(trial, promise) ((promise) ? (void)0 : report_fault(trial, #promise))

static void report_fault(const Trial *trial, const char *what)
{
    trial->campaign->faults++;
    print_error("FAULT with seed %llu: %s\n  %s\n", (unsigned long long)trial->drawn.seed, what,
                trial->drawn.words);
}

static bool says(const weft_result *result, const char *path, const char *text)
{
    const char *found = weft_result_text(result, path);
    return found && strcmp(found, text) == 0;
}

/* False for a refusal; any other failure is a fault. */
static bool accepted(Trial *trial, weft_status status)
{
    if (status != WEFT_OK && status != WEFT_BAD_INPUT)
        report_fault(trial, trial->error.message);
    return status == WEFT_OK;
}

enum { MESSAGES = 120 };

static void collect(Trial *trial, weft_network *network, uint64_t flits_due[MESSAGES])
{
    for (weft_delivery delivery; weft_network_poll(network, WEFT_ANY_ENDPOINT, &delivery);) {
        uint64_t *due = delivery.message.user;
        EXPECT(trial, due >= flits_due && *due == delivery.message.flits);
        *due = 0;
    }
}

static weft_status exchange_messages(Trial *trial, weft_result **result)
{
    weft_network *network;
    weft_error error;
    uint64_t flits_due[MESSAGES];
    weft_status status = weft_network_create(trial->campaign->context, trial->options, NULL,
                                             &network, &trial->error);
    if (status != WEFT_OK)
        return status;
    uint32_t last = weft_network_endpoints(network) - 1;
    for (size_t i = 0; i < MESSAGES; i++) {
        weft_message message = {.user = &flits_due[i]};
        message.source = random_case_number(&trial->drawn, 0, last);
        message.destination = random_case_number(&trial->drawn, 0, last);
        message.flits = random_case_number(&trial->drawn, 1, 20);
        flits_due[i] = weft_network_can_inject(network, &message) ? message.flits : 0;
        if (flits_due[i])
            ASSERT_OK(weft_network_inject(network, &message, &error));
        if (i % 8 == 0)
            ASSERT_OK(weft_network_step(network, &error));
    }
    while (weft_network_busy(network) && !weft_network_deadlocked(network)) {
        ASSERT_OK(weft_network_run(network, WEFT_FOREVER, &error));
        collect(trial, network, flits_due);
    }
    for (size_t i = 0; i < MESSAGES && !weft_network_deadlocked(network); i++)
        EXPECT(trial, flits_due[i] == 0);
    status = weft_network_result(network, result, &trial->error);
    weft_network_destroy(network);
    return status;
}

static void expect_nothing_lost(Trial *trial, const weft_result *result)
{
    const RandomCase *drawn = &trial->drawn;
    double delivered = weft_result_number(result, "packets.delivered");
    double in_flight = weft_result_number(result, "packets.in_flight");
    EXPECT(trial, weft_result_number(result, "packets.created") == delivered + in_flight);
    if (says(result, "status", "deadlock") || weft_options_integer(trial->options, "no-drain") ||
        (drawn->source == SOURCE_OPEN_LOOP && says(result, "status", "saturated")))
        return;
    EXPECT(trial, in_flight == 0);
    if (drawn->source == SOURCE_WORKLOAD)
        EXPECT(trial, json_is_true(json_at(result->document, "workload.finished")));
    if (drawn->messages)
        EXPECT(trial, weft_result_number(result, "workload.messages") == (double)drawn->messages);
    if (drawn->source == SOURCE_BATCH)
        EXPECT(trial, says(result, "measurement.stopped_by", "finished"));
    if (drawn->source == SOURCE_BATCH && drawn->packet_flits && delivered > 0) {
        double crossings =
            delivered * drawn->packet_flits * (weft_result_number(result, "hops") + 1);
        EXPECT(trial, fabs(weft_result_number(result, "flit_hops") - crossings) < 0.5);
    }
}

static void expect_deadlock_was_foreseen(Trial *trial)
{
    weft_result *proof;
    trial->campaign->deadlocked++;
    EXPECT(trial, weft_options_integer(trial->options, "allow-deadlock") ||
                      strstr(trial->drawn.words, "three-vcs=yes"));
    if (weft_check(trial->campaign->context, trial->options, NULL, &proof, &trial->error) !=
        WEFT_OK) {
        report_fault(trial, trial->error.message);
        return;
    }
    EXPECT(trial, !says(proof, "verdict", "deadlock-free"));
    weft_result_destroy(proof);
}

static void expect_the_same_on_threads(Trial *trial, weft_result *alone)
{
    weft_error error;
    weft_result *shared;
    ASSERT_OK(
        weft_options_set(trial->options, "threads", trial->drawn.seed % 3 ? "2" : "3", &error));
    ASSERT_OK(weft_run(trial->campaign->context, trial->options, NULL, &shared, &error));
    trial->campaign->threaded += weft_result_number(shared, "host.threads") > 1;
    json_object_del(alone->document, "host");
    json_object_del(shared->document, "host");
    EXPECT(trial, json_equal(alone->document, shared->document));
    weft_result_destroy(shared);
}

static void expect_a_sweep_to_end(Trial *trial)
{
    weft_result *sweep;
    weft_error error;
    ASSERT_OK(weft_options_set(trial->options, "load", "0.02,0.05,0.1", &error));
    ASSERT_OK(weft_options_set(trial->options, "follow", NULL, &error));
    if (!accepted(trial, weft_sweep(trial->campaign->context, trial->options, NULL, NULL, &sweep,
                                    &trial->error)))
        return;
    trial->campaign->swept++;
    EXPECT(trial, weft_result_length(sweep, "curves.0.points") > 0);
    weft_result_destroy(sweep);
}

static void judge(Trial *trial, weft_result *result)
{
    SourceKind source = trial->drawn.source;
    trial->campaign->ran++;
    trial->campaign->by_source[source]++;
    expect_nothing_lost(trial, result);
    if (says(result, "status", "deadlock"))
        expect_deadlock_was_foreseen(trial);
    if ((source == SOURCE_OPEN_LOOP || source == SOURCE_BATCH) && trial->drawn.seed % 8 == 0)
        expect_the_same_on_threads(trial, result);
    if (source == SOURCE_OPEN_LOOP && trial->drawn.seed % 16 == 0)
        expect_a_sweep_to_end(trial);
}

static void try_next_seed(Campaign *campaign)
{
    enum { CPU_SECONDS_OF_A_HANG = 60 };
    Trial trial = {.campaign = campaign};
    random_case_draw(campaign->context, campaign->seed++, &trial.drawn);
    if (campaign->verbose)
        print_message("%llu: %s\n", (unsigned long long)trial.drawn.seed, trial.drawn.words);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value.tv_sec = CPU_SECONDS_OF_A_HANG}, NULL);
    trial.options = options_from("%s threads=1", trial.drawn.words);
    weft_result *result;
    weft_status status =
        trial.drawn.source == SOURCE_EMBEDDED
            ? exchange_messages(&trial, &result)
            : weft_run(campaign->context, trial.options, NULL, &result, &trial.error);
    if (accepted(&trial, status)) {
        judge(&trial, result);
        weft_result_destroy(result);
    } else {
        campaign->refused++;
        if (campaign->verbose)
            print_message("  refused: %s\n", trial.error.message);
    }
    weft_options_destroy(trial.options);
}

static void random_simulations_keep_their_promises(void **state)
{
    Campaign *campaign = *state;
    campaign->context = weft_context_create();
    assert_non_null(campaign->context);
    while (campaign->ran < campaign->count && campaign->refused < campaign->count + 20)
        try_next_seed(campaign);
    weft_context_destroy(campaign->context);
    print_message("%zu ran (%zu open loops, %zu batches, %zu"
                  " workloads, %zu embedded), %zu of them deadlocked, %zu"
                  " ran again on threads and %zu as sweeps; %zu were refused\n",
                  campaign->ran, campaign->by_source[SOURCE_OPEN_LOOP],
                  campaign->by_source[SOURCE_BATCH], campaign->by_source[SOURCE_WORKLOAD],
                  campaign->by_source[SOURCE_EMBEDDED], campaign->deadlocked, campaign->threaded,
                  campaign->swept, campaign->refused);
    assert_int_equal(campaign->ran, campaign->count);
    assert_int_equal(campaign->faults, 0);
}

int main(int argc, char **argv)
{
    enum { QUICK_COUNT = 200 };
    Campaign campaign = {.count = argc > 1 ? strtoull(argv[1], NULL, 10) : QUICK_COUNT,
                         .seed = argc > 2 ? strtoull(argv[2], NULL, 10) : 0,
                         .verbose = argc > 1};
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(random_simulations_keep_their_promises, &campaign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
