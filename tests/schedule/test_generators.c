#include "core/error.h"
#include "support/schedule_case.h"

#include <math.h>
#include <stdlib.h>

#define BROADCAST(...) verified_figures(WEFT_BROADCAST, options_from(__VA_ARGS__))
#define ALLTOALL(...) verified_figures(WEFT_ALLTOALL, options_from(__VA_ARGS__))

static const char *const any_torus_methods[] = {"flow", "span", "dimension", "snake", "relay"};

static unsigned smaller(unsigned a, unsigned b)
{
    return a < b ? a : b;
}

static void small_tori_meet_each_methods_formula(void **state)
{
    (void)state;
    for (unsigned x = 1; x <= 9; x++)
        for (unsigned y = 1; y <= 9; y++)
            for (unsigned ports = 1; ports <= 4; ports++) {
                char torus[64];
                snprintf(torus, sizeof torus, "topology=torus:%ux%u ports=%u root=%u", x, y, ports,
                         7 * ports % (x * y));
                unsigned usable = smaller(ports, 2U * (x > 1) + 2U * (y > 1)),
                         two = smaller(ports, 2);
                unsigned bound = growth_bound(x * y, usable);
                ScheduleFigures flow = BROADCAST("%s method=flow", torus);
                assert_int_equal(flow.steps, bound);
                assert_int_equal(flow.lower_bound, bound);
                assert_true(flow.hops >= flow.diameter);
                assert_in_range(BROADCAST("%s method=span", torus).steps, bound, bound + 2);
                assert_int_equal(BROADCAST("%s method=snake", torus).steps,
                                 growth_bound(x * y, two));
                assert_int_equal(BROADCAST("%s method=dimension", torus).steps,
                                 growth_bound(x, two) + growth_bound(y, two));
                if (ports > 1)
                    assert_int_equal(BROADCAST("%s method=relay", torus).steps, x / 2 + y / 2);
            }
}

static void every_method_is_valid_in_more_dimensions(void **state)
{
    (void)state;
    static const char *const topologies[] = {"torus:5x2x3",     "torus:4x1x7x3", "torus:2x2x2x2",
                                             "torus:3x5x2x3x2", "hypercube:1",   "hypercube:6"};
    for (size_t i = 0; i < COUNT_OF(topologies); i++)
        for (unsigned ports = 1; ports <= 10; ports++)
            for (size_t k = 0; k < COUNT_OF(any_torus_methods); k++) {
                ScheduleFigures figures = BROADCAST("topology=%s ports=%u root=1 method=%s",
                                                    topologies[i], ports, any_torus_methods[k]);
                assert_true(k > 0 || figures.steps == figures.lower_bound);
            }
}

static void tiling_takes_as_many_hops_as_the_diameter(void **state)
{
    (void)state;
    for (unsigned side = 5, steps = 2; side <= 125; side *= 5, steps += 2) {
        ScheduleFigures tiling = BROADCAST("topology=torus:%ux%u method=tiling root=9", side, side);
        assert_int_equal(tiling.steps, steps);
        assert_int_equal(tiling.hops, side - 1);
    }
}

static void the_default_is_as_good_as_every_method(void **state)
{
    (void)state;
    static const char *const tori[] = {"7x10", "9x9 ports=2", "12x13 ports=3", "30", "3x4x5"};
    static const char *const costs[] = {"startup=1e6", "per-hop=1e6", "startup=150 message-size=0",
                                        "timing=store-and-forward"};
    for (size_t i = 0; i < COUNT_OF(tori); i++) {
        ScheduleFigures best = BROADCAST("topology=torus:%s", tori[i]);
        for (size_t k = 0; k < COUNT_OF(any_torus_methods); k++) {
            ScheduleFigures other =
                BROADCAST("topology=torus:%s method=%s", tori[i], any_torus_methods[k]);
            assert_true(best.steps < other.steps ||
                        (best.steps == other.steps && best.hops <= other.hops));
        }
        for (size_t c = 0; c < COUNT_OF(costs); c++) {
            double least = INFINITY;
            for (size_t k = 0; k < COUNT_OF(any_torus_methods); k++)
                least = fmin(least, BROADCAST("topology=torus:%s %s method=%s", tori[i], costs[c],
                                              any_torus_methods[k])
                                        .with_barriers);
            ASSERT_NEAR(BROADCAST("topology=torus:%s %s", tori[i], costs[c]).with_barriers, least,
                        least * 1e-12);
        }
    }
}

static void hypercube_exchange_meets_the_bound_with_any_ports(void **state)
{
    (void)state;
    for (unsigned d = 1; d <= 7; d++)
        for (unsigned ports = 1; ports <= d; ports++) {
            unsigned bound = ((d << (d - 1)) + ports - 1) / ports;
            assert_int_equal(ALLTOALL("topology=hypercube:%u ports=%u", d, ports).steps, bound);
            ScheduleFigures window =
                ALLTOALL("topology=hypercube:%u ports=%u method=window", d, ports);
            assert_int_equal(window.steps, bound);
            assert_int_equal(window.lower_bound, bound);
        }
}

static uint64_t table_checksum(const char *method, unsigned d)
{
    weft_schedule *schedule =
        schedule_from(WEFT_ALLTOALL, options_from("topology=hypercube:%u method=%s", d, method));
    uint64_t sum = 0;
    weft_link_traffic traffic;
    for (uint32_t cell = 0; weft_schedule_link(schedule, 5, cell / d, cell % d, &traffic); cell++)
        sum += (uint64_t)(cell + 1) * traffic.tag;
    weft_schedule_destroy(schedule);
    return sum;
}

static void the_tables_match_an_independent_implementation(void **state)
{
    (void)state;
    assert_int_equal(table_checksum("window", 8), 70806496);
    assert_int_equal(table_checksum("counter", 8), 70086920);
    assert_int_equal(table_checksum("window", 16), 4781044792824880);
    assert_int_equal(table_checksum("counter", 16), 4643469526710800);
}

static void any_link_of_a_huge_exchange_can_be_looked_up(void **state)
{
    (void)state;
    enum { NODE = 0xabcdef, STEP = 7654321, LINK = 13 };
    weft_schedule *schedule = schedule_from(WEFT_ALLTOALL, options_from("topology=hypercube:24"));
    weft_link_traffic here, there;
    assert_true(weft_schedule_link(schedule, NODE, STEP, LINK, &here));
    assert_int_equal(here.to, NODE ^ 1 << LINK);
    assert_int_equal(here.sent.origin ^ here.sent.destination, here.tag);
    assert_true(weft_schedule_link(schedule, here.to, STEP, LINK, &there));
    assert_int_equal(there.from, NODE);
    assert_memory_equal(&there.received, &here.sent, sizeof here.sent);
    assert_false(weft_schedule_link(schedule, NODE, 1 << 23, LINK, &here));
    assert_false(weft_schedule_link(schedule, NODE, STEP, 24, &here));
    assert_false(weft_schedule_link(schedule, 1 << 24, STEP, LINK, &here));
    weft_schedule_destroy(schedule);
}

static bool splits_ties_evenly(unsigned side, unsigned other)
{
    return side % 2 == 1 || side == 2 || other % 2 == 0;
}

static void torus_exchange_meets_the_bound_when_ties_split_evenly(void **state)
{
    (void)state;
    for (unsigned x = 1; x <= 7; x++)
        for (unsigned y = 1; y <= 6; y++)
            for (unsigned ports = 1; ports <= 4; ports++) {
                ScheduleFigures figures = ALLTOALL("topology=torus:%ux%u ports=%u", x, y, ports);
                bool even = splits_ties_evenly(x, y) && splits_ties_evenly(y, x);
                assert_in_range(figures.steps - figures.lower_bound, 0, even ? 0 : 2);
            }
    assert_int_equal(ALLTOALL("topology=torus:8").steps, 10);
    assert_int_equal(ALLTOALL("topology=torus:4x4").steps, 8);
    assert_int_equal(ALLTOALL("topology=torus:5x5").steps, 15);
    assert_int_equal(ALLTOALL("topology=torus:8x8").steps, 64);
    assert_int_equal(ALLTOALL("topology=torus:4x4x4").steps, 32);
    assert_int_equal(ALLTOALL("topology=torus:3x2x5 ports=4").steps, 18);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_tori_meet_each_methods_formula),
        cmocka_unit_test(every_method_is_valid_in_more_dimensions),
        cmocka_unit_test(tiling_takes_as_many_hops_as_the_diameter),
        cmocka_unit_test(the_default_is_as_good_as_every_method),
        cmocka_unit_test(hypercube_exchange_meets_the_bound_with_any_ports),
        cmocka_unit_test(the_tables_match_an_independent_implementation),
        cmocka_unit_test(any_link_of_a_huge_exchange_can_be_looked_up),
        cmocka_unit_test(torus_exchange_meets_the_bound_when_ties_split_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
