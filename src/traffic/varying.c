/* Sources whose rate varies with a chain's state or with phases. Waits have no memory, so one that
 * outlasts its state or phase is cut there and drawn again. Where packets are so rare that many
 * states or periods would pass between two, the walk leaps instead: it draws candidates at the
 * highest rate and keeps each with the chance that the real rate gives (thinning; Lewis and Shedler
 * 1979). Both ways are exact. */
#include "core/error.h"
#include "traffic/choice.h"
#include "traffic/stream_state.h"

#include <stdlib.h>

enum { MANY = 100 }; /* periods, or times that the chain takes to forget its state */

/* The `own` part of a cursor. */
typedef struct Position {
    double stay; /* cycles until the state changes */
    uint64_t phase_end;
    float fraction; /* of a cycle, in continuous time */
    uint16_t phase, state;
} Position;

_Static_assert(sizeof(Position) <= sizeof((StreamCursor *)0)->own, "a position fits in a cursor");

typedef struct Walk {
    const Stream *stream;
    uint32_t endpoint;
    uint64_t cycle;
    double fraction;
    Position at;
    uint64_t subject, draws; /* key the draws beyond a packet's first */
} Walk;

weft_status varying_prepare(Stream *stream, weft_error *error)
{
    const Arrivals *arrivals = &stream->arrivals;
    size_t states = arrivals->states;
    stream->mean_gaps = calloc(states, sizeof(double));
    stream->mean_stays = calloc(states, sizeof(double));
    stream->start_totals = calloc(states, sizeof(double));
    stream->switch_totals = calloc(states * states, sizeof(double));
    if (!stream->mean_gaps || !stream->mean_stays || !stream->start_totals ||
        !stream->switch_totals)
        return NO_MEMORY(error);
    for (size_t state = 0; state < states; state++) {
        double *row = stream->switch_totals + state * states;
        memcpy(row, arrivals->generator + state * states, states * sizeof *row);
        row[state] = 0;
        stream->mean_stays[state] = mean_wait(arrivals, choice_accumulate(row, states));
        stream->mean_gaps[state] = mean_wait(arrivals, arrivals->rates[state]);
        stream->start_totals[state] = arrivals->stationary[state];
        stream->peak_rate = fmax(stream->peak_rate, arrivals->rates[state]);
    }
    choice_accumulate(stream->start_totals, states);
    return WEFT_OK;
}

static RandomPair next_draw(Walk *walk)
{
    return random_pair(walk->stream->seed, RANDOM_PATTERN, walk->subject, walk->draws++);
}

static double draw_wait(const Stream *stream, double mean, uint64_t random)
{
    if (mean == INFINITY)
        return INFINITY;
    double wait = exponential_variate(&stream->logarithms, random) * mean;
    return stream->arrivals.slotted ? floor(wait) : wait;
}

static void enter_state(Walk *walk, const double *totals)
{
    const Stream *stream = walk->stream;
    RandomPair draw = next_draw(walk);
    walk->at.state = (uint16_t)choice_draw(totals, stream->arrivals.states, draw.first);
    walk->at.stay = draw_wait(stream, stream->mean_stays[walk->at.state], draw.second) +
                    stream->arrivals.slotted;
}

static void run_chain(Walk *walk, double duration)
{
    const Stream *stream = walk->stream;
    while (duration >= walk->at.stay) {
        duration -= walk->at.stay;
        if (duration > stream->arrivals.forgotten) {
            enter_state(walk, stream->start_totals);
            return;
        }
        enter_state(walk, stream->switch_totals + walk->at.state * stream->arrivals.states);
    }
    walk->at.stay -= duration;
}

static void find_phase(Walk *walk)
{
    walk->at.phase = (uint16_t)phases_find(&walk->stream->phases, walk->cycle, &walk->at.phase_end);
}

static void pass_time(Walk *walk, double duration)
{
    run_chain(walk, duration);
    double time = walk->fraction + duration;
    int64_t whole = (int64_t)time;
    walk->cycle += (uint64_t)whole;
    walk->fraction = time - (double)whole;
    if (walk->cycle >= walk->at.phase_end)
        find_phase(walk);
}

static void pass_to_next_phase(Walk *walk, double duration)
{
    run_chain(walk, duration);
    walk->cycle = walk->at.phase_end;
    walk->fraction = 0;
    find_phase(walk);
}

/* What the source's load and weight in a phase make of the chain's packet rates. */
static double rate_scale(const Walk *walk, size_t phase_index)
{
    const Stream *stream = walk->stream;
    const TrafficPhase *phase = &stream->phases.list[phase_index];
    double scale = phase->load == stream->top_load ? 1 : phase->load * stream->inverse_load;
    return scale * pattern_weight(phase->pattern, walk->endpoint);
}

/* The wait for the next candidate, which holds for as long as `span`. */
typedef struct Stride {
    double mean, span;
    double ceiling; /* when leaping, the candidates' rate; else 0 */
    bool ends_phase;
} Stride;

/* The most that a phase makes of `rate`; with a period, any phase. Exact only below `enough`. */
static double highest_rate(const Walk *walk, double rate, double enough)
{
    const TrafficPhases *phases = &walk->stream->phases;
    double highest = rate_scale(walk, walk->at.phase) * rate;
    for (size_t i = 0; phases->period && i < phases->count && highest < enough; i++)
        highest = fmax(highest, rate_scale(walk, i) * rate);
    return highest;
}

static Stride leap(const Walk *walk, double ceiling, double span, bool ends_phase)
{
    return (Stride){mean_wait(&walk->stream->arrivals, ceiling), span, ceiling, ends_phase};
}

static Stride plan_stride(const Walk *walk)
{
    const Stream *stream = walk->stream;
    const Arrivals *arrivals = &stream->arrivals;
    const double period = (double)stream->phases.period, forgotten = arrivals->forgotten;
    const double scale = rate_scale(walk, walk->at.phase), settling = forgotten + period;
    const double phase_left = (double)(walk->at.phase_end - walk->cycle) - walk->fraction;
    /* Over states and periods alike. */
    double ceiling = settling > 0 ? highest_rate(walk, stream->peak_rate, 1 / settling) : 0;
    if (settling > 0 && ceiling < 1 / settling)
        return leap(walk, ceiling, period > 0 ? INFINITY : phase_left, true);
    /* Over the states in one long and quiet phase. */
    ceiling = scale * stream->peak_rate;
    if (forgotten > 0 && ceiling * forgotten < 1 && phase_left > MANY * forgotten)
        return leap(walk, ceiling, phase_left, true);
    /* Over the periods in one long and quiet state. */
    if (period > 0 && walk->at.stay > MANY * period) {
        ceiling = highest_rate(walk, arrivals->rates[walk->at.state], 1 / period);
        if (ceiling < 1 / period)
            return leap(walk, ceiling, walk->at.stay, false);
    }
    double mean = scale == 1 ? stream->mean_gaps[walk->at.state]
                             : mean_wait(arrivals, scale * arrivals->rates[walk->at.state]);
    bool ends_phase = phase_left <= walk->at.stay;
    return (Stride){mean, ends_phase ? phase_left : walk->at.stay, 0, ends_phase};
}

static bool keeps_candidate(Walk *walk, double ceiling)
{
    double rate = rate_scale(walk, walk->at.phase) * walk->stream->arrivals.rates[walk->at.state];
    return weft_random_unit(next_draw(walk).first) * ceiling < rate;
}

/* False if there is no further packet. */
static bool walk_to_packet(Walk *walk, uint64_t random)
{
    for (; walk->cycle < (uint64_t)STREAM_HORIZON; random = next_draw(walk).first) {
        Stride stride = plan_stride(walk);
        double wait = draw_wait(walk->stream, stride.mean, random);
        if (wait >= STREAM_HORIZON && stride.span >= STREAM_HORIZON)
            break;
        if (wait >= stride.span) {
            (stride.ends_phase ? pass_to_next_phase : pass_time)(walk, stride.span);
            continue;
        }
        pass_time(walk, wait);
        if (stride.ceiling == 0 || keeps_candidate(walk, stride.ceiling))
            return true;
        pass_time(walk, walk->stream->arrivals.slotted);
    }
    return false;
}

static void draw_packet(const Stream *stream, uint32_t endpoint, StreamCursor *cursor, bool first)
{
    RandomPair draw = random_pair(stream->seed, RANDOM_ARRIVAL, endpoint, cursor->sequence);
    Walk walk = {stream, endpoint, cursor->cycle, .subject = draw.first >> 4};
    memcpy(&walk.at, cursor->own, sizeof walk.at);
    walk.fraction = walk.at.fraction;
    if (first) {
        find_phase(&walk);
        walk.at.stay = INFINITY;
        if (stream->arrivals.states > 1)
            enter_state(&walk, stream->start_totals);
    } else if (stream->arrivals.slotted) {
        pass_time(&walk, 1);
    }
    cursor->cycle = walk_to_packet(&walk, draw.first) ? walk.cycle : STREAM_NEVER;
    cursor->random = draw.second;
    walk.at.fraction = (float)(walk.fraction * (1 - 0x1p-24)); /* never rounds up to 1 */
    memcpy(cursor->own, &walk.at, sizeof walk.at);
}

void varying_start(const Stream *stream, uint32_t endpoint, StreamCursor *cursor)
{
    draw_packet(stream, endpoint, cursor, true);
}

void varying_advance(const Stream *stream, uint32_t endpoint, StreamCursor *cursor)
{
    if (cursor->cycle != STREAM_NEVER)
        draw_packet(stream, endpoint, cursor, false);
}

size_t varying_phase(const StreamCursor *cursor)
{
    Position at;
    memcpy(&at, cursor->own, sizeof at);
    return at.phase;
}
