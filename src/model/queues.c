#include "model/queues.h"

#include <math.h>

enum { MOST_BISECTIONS = 1100 }; /* enough to reach any double */

typedef struct EmptyQueue {
    double root;       /* the zero of the workload transform's determinant */
    double busy_state; /* the chance of state 1 while the queue is empty */
} EmptyQueue;

/* One minus the service time's Laplace transform. */
static double service_complement(ServiceTime service, double s)
{
    double fixed_part = service.fixed > 0 ? expm1(-s * service.fixed) : 0;
    return (s * service.exponential - fixed_part) / (1 + s * service.exponential);
}

/* The root can be as small as the switching rates, so it gets no absolute tolerance. */
static EmptyQueue empty_queue(TwoState source, ServiceTime service)
{
    double low = 0, high = source.l1 + source.s1 + source.s2, root = 0, calm = 0;
    for (int step = 0; step < MOST_BISECTIONS; step++) {
        root = (low + high) / 2;
        double complement = service_complement(service, root);
        double busy = root - source.l1 * complement;
        calm = root - source.l2 * complement;
        if (root == low || root == high)
            break;
        if (busy * calm - source.s2 * busy - source.s1 * calm < 0)
            low = root;
        else
            high = root;
    }
    return (EmptyQueue){root, source.s2 / calm};
}

QueueDelay single_server_delay(TwoState source, ServiceTime service)
{
    double rate = two_state_mean(source), time = service.fixed + service.exponential;
    double load = rate * time, decay = source.s1 + source.s2;
    if (!(load < 1))
        return (QueueDelay){INFINITY, INFINITY};
    if (rate == 0)
        return (QueueDelay){0, 0};
    double empty_and_busy = (1 - load) * empty_queue(source, service).busy_state;
    double covariance = (source.l1 - source.l2) *
                        (empty_and_busy - source.s2 / decay * (1 - source.l1 * time)) / decay;
    covariance = fmax(0, covariance); /* of rate and work; only rounding makes it negative */
    double second_moment = time * time + service.exponential * service.exponential;
    double work = (rate * second_moment / 2 + time * covariance) / (1 - load);
    return (QueueDelay){work + covariance / rate, work};
}

typedef struct Block {
    double busy_busy, busy_calm, calm_busy, calm_calm;
} Block;

typedef struct Pair {
    double busy, calm;
} Pair;

static Pair pair_times_block(Pair row, Block block)
{
    return (Pair){row.busy * block.busy_busy + row.calm * block.calm_busy,
                  row.busy * block.busy_calm + row.calm * block.calm_calm};
}

/* Neuts's rate matrix for the levels at which every server is busy. */
static Block repeating_ratio(TwoState source, double departure)
{
    EmptyQueue empty = empty_queue(source, (ServiceTime){0, 1 / departure});
    double stay = departure / (departure + empty.root), mix = empty.root / (departure + empty.root);
    double to_busy = mix * empty.busy_state, to_calm = mix * (1 - empty.busy_state);
    double busy = source.l1 / departure, calm = source.l2 / departure;
    return (Block){busy * (stay + to_busy), busy * to_calm, calm * to_busy,
                   calm * (stay + to_calm)};
}

/* The rates of leaving each state at one level, directly or by way of the levels above it. */
static Pair switching_through(TwoState source, Block above, double departure_above)
{
    return (Pair){source.s1 + departure_above * above.busy_calm,
                  source.s2 + departure_above * above.calm_busy};
}

static Block level_ratio(TwoState source, Pair leave, double departure)
{
    double scale = 1 / (departure * (departure + leave.busy + leave.calm));
    double busy = source.l1 * scale, calm = source.l2 * scale;
    return (Block){busy * (departure + leave.calm), busy * leave.busy, calm * leave.calm,
                   calm * (departure + leave.busy)};
}

double shared_server_queue(TwoState source, size_t servers, const double *departures, double *busy)
{
    if (!(two_state_mean(source) < departures[servers - 1]))
        return INFINITY;
    Block top = repeating_ratio(source, departures[servers - 1]);
    double determinant = (1 - top.busy_busy) * (1 - top.calm_calm) - top.busy_calm * top.calm_busy;
    if (!(determinant > 0))
        return INFINITY;
    Block series = {(1 - top.calm_calm) / determinant, top.busy_calm / determinant,
                    top.calm_busy / determinant, (1 - top.busy_busy) / determinant};

    Block ratios[QUEUE_MOST_SERVERS]; /* from level j to level j + 1 */
    ratios[servers - 1] = top;
    for (size_t j = servers - 1; j > 0; j--)
        ratios[j - 1] = level_ratio(source, switching_through(source, ratios[j], departures[j]),
                                    departures[j - 1]);

    Pair leave = switching_through(source, ratios[0], departures[0]);
    Pair level = {leave.calm, leave.busy};
    double total = 0;
    for (size_t j = 0; j < servers; j++) {
        total += busy[j] = level.busy + level.calm;
        level = pair_times_block(level, ratios[j]);
    }
    Pair tail = pair_times_block(level, series);
    Pair beyond = pair_times_block(pair_times_block(tail, top), series);
    total += busy[servers] = tail.busy + tail.calm;
    for (size_t j = 0; j <= servers; j++)
        busy[j] /= total;
    return (beyond.busy + beyond.calm) / total;
}
