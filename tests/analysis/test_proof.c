/* The proof against brute force on random routings, and on routings with one known fault. */
#include "analysis/proof.h"
#include "core/random.h"
#include "support/network_case.h"

#include <stdlib.h>
#include <string.h>

enum { ROUTERS = 6, RADIX = 5, CHANNELS = ROUTERS * RADIX, PHASES = 3, SETS = 3, FAR = 1000 };
enum { NODES = CHANNELS * SETS, HEADS = CHANNELS * ROUTERS * ROUTERS * PHASES };

/* ---- A random minimal routing on a 3x2 mesh, with waypoints, replans and adaptive hops ---- */

typedef struct Dice {
    uint64_t seed;
    uint32_t *distances;
} Dice;

static uint32_t roll(const weft_routing *routing, uint32_t subject, uint32_t draw, uint32_t sides)
{
    const Dice *dice = routing->data;
    return weft_random_below(random_bits(dice->seed, RANDOM_ROUTING, subject, draw), sides);
}

/* Mostly dimension order on the phase's own VC set, so that about half the routings are safe. */
static unsigned random_candidates(const weft_routing *routing, const weft_position *at,
                                  weft_hop *hops)
{
    const uint32_t *away = &((const Dice *)routing->data)->distances[at->target * ROUTERS];
    uint32_t key = ((at->router * RADIX + at->in_port) * ROUTERS + at->target) * PHASES + at->phase;
    uint8_t set = routing->phases[at->phase].to_waypoint ? 0 : 1;
    unsigned count = 0;
    for (uint8_t port = 0; port < (uint8_t)RADIX; port++) {
        weft_link link = topology_output(routing->topology, at->router, port);
        if (!link_joins_routers(link) || away[link.peer] > away[at->router])
            continue;
        if (count == 0 || roll(routing, key + 1, port, 20) == 0)
            hops[count++] = (weft_hop){port, roll(routing, key + 1, 8 + port, 60) ? set : 1 - set,
                                       (uint8_t)at->phase, 0};
        if (routing->adaptive_sets && roll(routing, key + 1, 16 + port, 4) == 0)
            hops[count++] = (weft_hop){port, 2, (uint8_t)at->phase, 0};
    }
    return count;
}

static bool random_permits(const weft_routing *routing, uint32_t phase, uint32_t router,
                           uint32_t target)
{
    return roll(routing, (phase * ROUTERS + router) * ROUTERS + target + 1, 32, 3) > 0;
}

static const weft_routing_descriptor random_descriptor = {
    .about = {.name = "random"}, .candidates = random_candidates, .permits = random_permits};

static weft_routing random_routing(const weft_topology *topology, Dice *dice)
{
    weft_routing routing = {.descriptor = &random_descriptor,
                            .topology = topology,
                            .vcs_needed = SETS,
                            .phase_count = PHASES,
                            .data = dice};
    routing.adaptive_sets = roll(&routing, 0, 0, 2) << 2;
    routing.phases[0] = (weft_phase){.starts = true};
    routing.phases[1] =
        (weft_phase){.starts = roll(&routing, 0, 1, 2), .to_waypoint = true, .then = 2};
    if (roll(&routing, 0, 2, 3) == 0)
        routing.phases[roll(&routing, 0, 3, PHASES)].replans = 1U << roll(&routing, 0, 4, PHASES);
    return routing;
}

/* ---- Brute force: whole packets, each with its destination, and a full matrix of waits ---- */

typedef struct Head {
    uint32_t channel, target, destination, phase;
} Head;

typedef struct Oracle {
    const ProofSubject *subject;
    bool seen[HEADS][SETS];
    uint16_t waits[NODES][NODES]; /* links from a held VC to one that its packet may wait for */
} Oracle;

/* A packet's hold on a VC, some links behind its head. */
typedef struct Hold {
    int node; /* negative at the source */
    uint16_t behind;
} Hold;

static void arrive(Oracle *oracle, Head head, Hold hold);

static void take_hop(Oracle *oracle, Head head, Hold hold, weft_hop hop)
{
    const ProofSubject *subject = oracle->subject;
    weft_link link = topology_output(subject->routing->topology, head.channel / RADIX, hop.port);
    head.channel = link.peer * RADIX + link.port;
    uint32_t vc = hop.vc_set < subject->vcs ? hop.vc_set : subject->vcs - 1;
    int node = (int)(head.channel * SETS + vc);
    bool adaptive = subject->routing->adaptive_sets >> hop.vc_set & 1;
    hold.behind++;
    if (hold.node >= 0 && !adaptive && hold.behind < oracle->waits[hold.node][node])
        oracle->waits[hold.node][node] = hold.behind;
    if (hold.node >= 0 && adaptive && !subject->cut_through && hold.behind < 5)
        arrive(oracle, head, hold);
    bool *seen =
        &oracle
             ->seen[((head.channel * ROUTERS + head.target) * ROUTERS + head.destination) * PHASES +
                    head.phase][vc];
    if (!*seen) {
        *seen = true;
        arrive(oracle, head, (Hold){node, 0});
    }
}

/* Steps 2 and 3 of <weft/routing.h>. */
static void go_on(Oracle *oracle, Head head, Hold hold)
{
    const weft_routing *routing = oracle->subject->routing;
    uint32_t router = head.channel / RADIX;
    if (router == head.target && routing->phases[head.phase].to_waypoint) {
        head.target = head.destination;
        head.phase = routing->phases[head.phase].then;
        if (!random_permits(routing, head.phase, router, head.target))
            return;
    }
    if (router == head.target)
        return;
    weft_hop hops[WEFT_MAX_HOPS];
    unsigned count = random_candidates(
        routing, &(weft_position){router, head.channel % RADIX, head.target, head.phase}, hops);
    for (unsigned i = 0; i < count; i++)
        take_hop(oracle, head, hold, hops[i]);
}

static void start_leg(Oracle *oracle, Head head, Hold hold)
{
    const weft_routing *routing = oracle->subject->routing;
    for (head.target = 0; head.target < ROUTERS; head.target++)
        if ((routing->phases[head.phase].to_waypoint || head.target == head.destination) &&
            random_permits(routing, head.phase, head.channel / RADIX, head.target))
            go_on(oracle, head, hold);
}

static void arrive(Oracle *oracle, Head head, Hold hold)
{
    uint64_t replans = oracle->subject->routing->phases[head.phase].replans;
    go_on(oracle, head, hold);
    for (head.phase = 0; head.phase < PHASES; head.phase++)
        if (replans >> head.phase & 1)
            start_leg(oracle, head, hold);
}

static unsigned shortest_cycle(uint16_t waits[NODES][NODES])
{
    unsigned shortest = FAR;
    for (int via = 0; via < NODES; via++)
        for (int from = 0; from < NODES; from++)
            for (int to = 0; waits[from][via] < FAR && to < NODES; to++)
                if (waits[from][via] + waits[via][to] < waits[from][to])
                    waits[from][to] = (uint16_t)(waits[from][via] + waits[via][to]);
    for (int node = 0; node < NODES; node++)
        shortest = waits[node][node] < shortest ? waits[node][node] : shortest;
    return shortest;
}

static unsigned brute_force(const ProofSubject *subject)
{
    static Oracle oracle;
    memset(&oracle, 0, sizeof oracle);
    memset(oracle.waits, 0x7f, sizeof oracle.waits);
    oracle.subject = subject;
    for (uint32_t source = 0; source < ROUTERS; source++) {
        weft_attachment at = topology_injection(subject->routing->topology, source);
        Head head = {.channel = at.router * RADIX + at.port};
        for (head.destination = 0; head.destination < ROUTERS; head.destination++)
            for (head.phase = 0; head.phase < PHASES; head.phase++)
                if (subject->routing->phases[head.phase].starts)
                    start_leg(&oracle, head, (Hold){-1, 0});
    }
    return shortest_cycle(oracle.waits);
}

static void check_cycle_is_closed(const weft_topology *topology, const Proof *proof)
{
    for (size_t i = 0; i < proof->cycle_length; i++) {
        const CycleStep *step = &proof->cycle[i];
        assert_int_equal(topology_output(topology, step->from, step->port).peer, step->to);
        assert_int_equal(step->to, proof->cycle[(i + 1) % proof->cycle_length].from);
    }
}

/* A replan makes the proof forget the destination, so there it may only err towards a cycle. */
static void agrees_with_brute_force(void **state)
{
    (void)state;
    enum { TRIALS = 600 };
    weft_error error;
    NetworkCase mesh = network_case_open("topology=mesh:3x2");
    assert_int_equal(mesh.topology->radix, RADIX);
    Dice dice = {.distances = network_case_distances(mesh.topology)};
    unsigned safe = 0, indirect = 0;
    for (dice.seed = 0; dice.seed < TRIALS; dice.seed++) {
        weft_routing routing = random_routing(mesh.topology, &dice);
        ProofSubject subject = {.routing = &routing,
                                .vcs = dice.seed % 4 ? SETS : 1 + roll(&routing, 0, 5, 2),
                                .cut_through = dice.seed % 5 == 0};
        Proof proof;
        ASSERT_OK(proof_run(&subject, NULL, &proof, &error));
        assert_true(proof.verdict == VERDICT_FREE || proof.verdict == VERDICT_CYCLE);
        unsigned found = proof.cycle_length ? (unsigned)proof.cycle_length : FAR;
        unsigned expected = brute_force(&subject);
        bool exact =
            !(routing.phases[0].replans | routing.phases[1].replans | routing.phases[2].replans);
        REQUIRE(exact ? found == expected : found <= expected, "seed %u: a cycle of %u, not %u",
                (unsigned)dice.seed, found, expected);
        check_cycle_is_closed(mesh.topology, &proof);
        safe += found == FAR;
        for (size_t i = 0; i < proof.cycle_length; i++)
            indirect += proof.cycle[i].adaptive;
        proof_free(&proof);
    }
    assert_in_range(safe, TRIALS / 5, TRIALS * 4 / 5);
    assert_true(indirect >= 10);
    free(dice.distances);
    network_case_close(&mesh);
}

/* ---- Dimension order with one fault, at one router ---- */

typedef enum Fault { NO_HOP, NO_LINK, NO_SET, EMPTY_SET, NO_PHASE, NO_ESCAPE, FAULTS } Fault;

typedef struct Faulty {
    const weft_routing *sound;
    Fault fault;
} Faulty;

static unsigned faulty_candidates(const weft_routing *routing, const weft_position *at,
                                  weft_hop *hops)
{
    const Faulty *faulty = routing->data;
    unsigned count = faulty->sound->descriptor->candidates(faulty->sound, at, hops);
    if (at->router != 5)
        return count;
    weft_hop wrong[FAULTS] = {
        [NO_LINK] = {.port = 200},
        [NO_SET] = {.port = hops->port, .vc_set = WEFT_ANY_VC + 1},
        [EMPTY_SET] = {.port = hops->port, .vc_set = 7},
        [NO_PHASE] = {.port = hops->port, .phase = 1},
        [NO_ESCAPE] = {.port = hops->port, .vc_set = 1},
    };
    *hops = wrong[faulty->fault];
    return faulty->fault == NO_HOP ? 0 : count;
}

static void names_each_dead_end(void **state)
{
    (void)state;
    static const char *const causes[FAULTS] = {"has no way on",   "port 200, which is no link",
                                               "does not exist",  "has no VC",
                                               "is not declared", "no escape"};
    static const weft_routing_descriptor descriptor = {.about = {.name = "faulty"},
                                                       .candidates = faulty_candidates};
    weft_error error;
    NetworkCase mesh = network_case_open("topology=mesh:3x3 routing=dor");
    for (Faulty faulty = {mesh.routing, 0}; faulty.fault < FAULTS; faulty.fault++) {
        weft_routing routing = {.descriptor = &descriptor,
                                .topology = mesh.topology,
                                .vcs_needed = 2,
                                .phase_count = 1,
                                .phases = {{.starts = true}},
                                .adaptive_sets = 1 << 1,
                                .data = &faulty};
        ProofSubject subject = {.routing = &routing, .vcs = 2};
        ASSERT_REFUSED(proof_require(&subject, NULL, &error), causes[faulty.fault]);
        assert_non_null(strstr(error.message, "enters router (2,1)"));
    }
    network_case_close(&mesh);
}

static void proves_each_range_of_vcs(void **state)
{
    (void)state;
    weft_error error;
    NetworkCase ring = network_case_open("topology=torus:6 routing=dor");
    ProofSubject subject = {ring.routing, 4, .ranges = {{0, 2}, {2, 2}, {0, 2}}, .range_count = 3};
    ASSERT_OK(proof_require(&subject, NULL, &error));
    subject.ranges[2] = (VcRange){3, 1};
    ASSERT_REFUSED(proof_require(&subject, NULL, &error), "can deadlock");
    network_case_close(&ring);
}

static bool stop_at_once(void *user, const weft_progress *progress)
{
    (void)user, (void)progress;
    return false;
}

static void an_interrupted_proof_proves_nothing(void **state)
{
    (void)state;
    weft_error error;
    Proof proof;
    NetworkCase mesh = network_case_open("topology=mesh:3x3");
    ASSERT_OK(proof_run(&(ProofSubject){.routing = mesh.routing, .vcs = 1},
                        &(weft_monitor){.progress = stop_at_once}, &proof, &error));
    assert_int_equal(proof.verdict, VERDICT_INTERRUPTED);
    network_case_close(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agrees_with_brute_force),
        cmocka_unit_test(names_each_dead_end),
        cmocka_unit_test(proves_each_range_of_vcs),
        cmocka_unit_test(an_interrupted_proof_proves_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
