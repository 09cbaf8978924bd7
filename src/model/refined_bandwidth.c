/* A worm moves at the rate of its most crowded channel, and what it leaves goes to its rivals. */
#include "model/refined.h"

#include <math.h>

enum { MOST_STEPS = (MODEL_MOST_DIMENSIONS + 1) * MODEL_MOST_VCS + 1 };

/* A rate that one kind of channel offers. */
typedef struct Step {
    double rate, chance;
    uint32_t kind;
    double log_drop; /* by how much the chance that this kind offers more falls here */
} Step;

/* The offers below full speed by rising rate, and then full speed, at which all end. */
typedef struct Staircase {
    Step steps[MOST_STEPS];
    size_t count;
} Staircase;

/* The mean rate of a worm that one channel offers each step's rate and that its other channels
   also limit. It is linear between the steps. */
typedef struct WormRate {
    double at[MOST_STEPS], slope_below[MOST_STEPS];
} WormRate;

static void insert_step(Staircase *stairs, Step step)
{
    size_t place = stairs->count++;
    for (; place > 0 && stairs->steps[place - 1].rate > step.rate; place--)
        stairs->steps[place] = stairs->steps[place - 1];
    stairs->steps[place] = step;
}

static void build_staircase(const Refined *state, Staircase *stairs)
{
    double above[MODEL_MOST_DIMENSIONS + 1];
    stairs->count = 0;
    for (uint32_t crowd = state->network->vcs; crowd > 1; crowd--) {
        for (uint32_t kind = 0; kind <= state->dimensions; kind++) {
            const Sharing *sharing = &state->sharing[kind];
            insert_step(stairs, (Step){sharing->offered[crowd], sharing->crowd[crowd], kind, 0});
        }
    }
    for (uint32_t kind = 0; kind <= state->dimensions; kind++)
        above[kind] = fmax(state->sharing[kind].crowd[1], 1e-300);
    for (size_t i = stairs->count; i-- > 0;) {
        Step *step = &stairs->steps[i];
        step->log_drop = log(1 + step->chance / above[step->kind]);
        above[step->kind] += step->chance;
    }
    stairs->steps[stairs->count++] = (Step){.rate = 1};
}

/* How many other channels of each kind limit a worm that is on a channel of kind `own`. */
static void count_other_channels(const Refined *state, uint32_t own, double *others)
{
    const TorusGeometry *geometry = &state->network->geometry;
    bool injection = own == state->dimensions;
    for (uint32_t i = 0; i < state->dimensions; i++)
        others[i] = geometry->dimension[i].fresh_hops * state->calibration.limiting_share *
                    (injection ? 1 : geometry->length_bias);
    others[state->dimensions] = 1;
    others[own] = fmax(0, others[own] - 1);
}

static void integrate_worm_rate(const Staircase *stairs, const double *others, WormRate *worm)
{
    double rate = 0, mean = 0, log_slope = 0;
    for (size_t i = 0; i < stairs->count; i++) {
        const Step *step = &stairs->steps[i];
        worm->slope_below[i] = exp(log_slope);
        worm->at[i] = mean += worm->slope_below[i] * (step->rate - rate);
        rate = step->rate;
        log_slope -= others[step->kind] * step->log_drop;
    }
}

typedef struct Offer {
    double offered, mean_rate;
} Offer;

/* Solves x + rivals * G / (1 + stall * G) = 1, where G is the worm's rate at x: the offer and what
   the rivals use fill the channel. `step` starts at or above the solution and ends just above. */
static Offer solve_offer(const Staircase *stairs, const WormRate *worm, double rivals, double stall,
                         size_t *step)
{
    for (; *step > 0; --*step) {
        double mean = worm->at[*step - 1];
        if ((1 - stairs->steps[*step - 1].rate) * (1 + stall * mean) > rivals * mean)
            break;
    }
    double start = *step > 0 ? stairs->steps[*step - 1].rate : 0;
    double mean = *step > 0 ? worm->at[*step - 1] : 0, slope = worm->slope_below[*step];
    /* With x = start + y, the equation is a y^2 + b y = c. */
    double a = stall * slope, b = 1 + stall * mean + slope * (rivals - stall * (1 - start));
    double c = (1 - start) * (1 + stall * mean) - rivals * mean;
    double y = 2 * c / (b + sqrt(b * b + 4 * a * c));
    return (Offer){start + y, mean + slope * y};
}

void refined_share_bandwidth(Refined *state)
{
    double flits = state->network->flits;
    /* A short worm's tail has left the VC before its header meets some of the blocking. */
    double blocked_here = state->blocked * flits / (flits + state->network->geometry.hops / 2);
    Staircase stairs;
    WormRate worm = {0};
    build_staircase(state, &stairs);
    for (uint32_t kind = 0; kind <= state->dimensions; kind++) {
        Sharing *sharing = &state->sharing[kind];
        double others[MODEL_MOST_DIMENSIONS + 1];
        double blocked = kind == state->dimensions ? blocked_here : blocked_here / 2;
        count_other_channels(state, kind, others);
        integrate_worm_rate(&stairs, others, &worm);
        size_t step = stairs.count - 1;
        for (uint32_t crowd = 1; crowd <= state->network->vcs; crowd++) {
            Offer offer = solve_offer(&stairs, &worm, crowd - 1, blocked / flits, &step);
            sharing->offered[crowd] = offer.offered;
            sharing->transfer[crowd] = flits / offer.mean_rate;
            sharing->holding[crowd] = sharing->transfer[crowd] + blocked;
        }
    }
}
