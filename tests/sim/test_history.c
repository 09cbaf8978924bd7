/* The engine's history of ports against a routing that logs every flit and credit itself. */
#include "support/testing.h"

#include "core/error.h"

#include <string.h>
#include <weft/hyperx.h>
#include <weft/routing.h>
#include <weft/run.h>

enum { CYCLES = 4000, WIRE_HISTORY = 90, OCCUPANCY_HISTORY = 7 };

typedef struct Diary {
    uint8_t departures[2 * CYCLES];
    int8_t growth[CYCLES]; /* of the occupancy */
} Diary;

static unsigned long comparisons, differences;
static bool spends_credits; /* the ideal router does not on a last channel, as all are here */

static uint32_t flit_sent(const weft_routing *routing, weft_router *router, uint32_t in_port,
                          uint32_t out_port, uint64_t departure)
{
    (void)routing;
    (void)in_port;
    Diary *diary = (Diary *)router->port_data + out_port;
    diary->departures[departure]++;
    diary->growth[router->now] = (int8_t)(diary->growth[router->now] + spends_credits);
    return 0;
}

static void credit_returned(const weft_routing *routing, weft_router *router, uint32_t port)
{
    (void)routing;
    ((Diary *)router->port_data)[port].growth[router->now]--;
}

static void head_routed(const weft_routing *routing, weft_router *router, weft_packet *packet,
                        uint32_t in_port, uint32_t out_port)
{
    (void)routing;
    (void)in_port;
    const Diary *diary = (Diary *)router->port_data + out_port;
    uint32_t since = WIRE_HISTORY - packet->sequence % 40, until = packet->sequence % 3;
    uint32_t age = 1 + packet->sequence % OCCUPANCY_HISTORY;
    int64_t departures = 0, occupancy = 0;
    for (uint64_t cycle = 0; cycle < router->now; cycle++) {
        uint64_t ago = router->now - cycle;
        departures += ago <= since && ago > until ? diary->departures[cycle] : 0;
        occupancy += ago > age ? diary->growth[cycle] : 0;
    }
    comparisons++;
    differences += weft_router_departures(router, out_port, since, until) != departures ||
                   weft_router_past_occupancy(router, out_port, age) != occupancy;
}

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    (void)arguments;
    (void)error;
    routing->port_bytes = sizeof(Diary);
    routing->wire_history = WIRE_HISTORY;
    routing->occupancy_history = OCCUPANCY_HISTORY;
    routing->hooks = (weft_routing_hooks){
        .head_routed = head_routed, .flit_sent = flit_sent, .credit_returned = credit_returned};
    return WEFT_OK;
}

static unsigned candidates(const weft_routing *routing, const weft_position *at, weft_hop *hops)
{
    const weft_hyperx *shape = weft_hyperx_of(routing->topology);
    hops[0] = (weft_hop){.port = (uint8_t)weft_hyperx_next_port(shape, at->router, at->target, 0)};
    return 1;
}

static const weft_routing_descriptor diarist = {
    .about = {WEFT_ABI, WEFT_ROUTING, "diarist", "compares two histories", NULL, "hyperx"},
    .create = create,
    .candidates = candidates,
};

static void the_history_agrees_with_the_hooks(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "load=0.002 packet-size=1", /* idle spans longer than the rings */
        "load=0.3",
        "load=0.6 speedup=3 output-speedup=2 buffer=100", /* backlogs far into the future */
        "load=0.3 crossbar-delay=40",
        "load=0.2 router=ideal",
    };
    weft_error error;
    weft_context *context = weft_context_create();
    ASSERT_OK(weft_context_add(context, &diarist.about, &error));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        spends_credits = !strstr(cases[i], "ideal");
        weft_options *options =
            options_from("topology=hyperx:2,c=3 routing=diarist traffic=adversarial threads=1 "
                         "warmup=0 cycles=%d no-drain=yes link-latency=%d %s",
                         CYCLES - 1, spends_credits ? 20 : 1, cases[i]);
        weft_result *result;
        comparisons = differences = 0;
        ASSERT_OK(weft_run(context, options, NULL, &result, &error));
        REQUIRE(comparisons > 40 && differences == 0, "%s: %lu of %lu differ", cases[i],
                differences, comparisons);
        weft_result_destroy(result);
        weft_options_destroy(options);
    }
    weft_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_history_agrees_with_the_hooks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
