/* The long run of an arrival process's chain. Squaring its transition matrix gives both the
 * stationary state and the time to reach it, with no library whose rounding could differ. */
#include "core/error.h"
#include "traffic/arrivals.h"
#include "traffic/logarithm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SQUARINGS = 100, STEPS_A_SWITCH = 1024, MEMORIES_TO_FORGET = 37 };

static double fill_diagonal(Arrivals *arrivals)
{
    size_t states = arrivals->states;
    double fastest = 0;
    for (size_t from = 0; from < states; from++) {
        double *row = arrivals->generator + from * states, leaving = 0;
        for (size_t to = 0; to < states; to++)
            leaving += to == from ? 0 : row[to];
        row[from] = -leaving;
        fastest = fmax(fastest, leaving);
    }
    return fastest;
}

/* Rows are scaled back to a sum of 1, or rounding would double with each squaring. */
static void square(double *matrix, double *scratch, size_t states)
{
    memcpy(scratch, matrix, states * states * sizeof *matrix);
    for (size_t from = 0; from < states; from++) {
        double *row = matrix + from * states, sum = 0;
        memset(row, 0, states * sizeof *row);
        for (size_t via = 0; via < states; via++)
            for (size_t to = 0; to < states; to++)
                row[to] += scratch[from * states + via] * scratch[via * states + to];
        for (size_t to = 0; to < states; to++)
            sum += row[to];
        for (size_t to = 0; to < states; to++)
            row[to] /= sum;
    }
}

/* How much of the outcome still depends on the starting state: from 1 down to 0. */
static double dependence(const double *matrix, size_t states)
{
    double shared = 0;
    for (size_t to = 0; to < states; to++) {
        double least = 1;
        for (size_t from = 0; from < states; from++)
            least = fmin(least, matrix[from * states + to]);
        shared += least;
    }
    return 1 - shared;
}

static bool settle_by_squaring(Arrivals *arrivals, double fastest, double *matrix)
{
    size_t states = arrivals->states, cells = states * states;
    double time = 1 / (fastest * STEPS_A_SWITCH);
    for (size_t i = 0; i < cells; i++)
        matrix[i] = (i % (states + 1) == 0) + arrivals->generator[i] * time;
    for (int squarings = 0; dependence(matrix, states) > 0.01; squarings++) {
        if (squarings == MOST_SQUARINGS)
            return false;
        square(matrix, matrix + cells, states);
        time *= 2;
    }
    arrivals->memory = time / -portable_log(fmax(dependence(matrix, states), 1e-16));
    arrivals->forgotten = MEMORIES_TO_FORGET * arrivals->memory;
    for (int i = 0; i < 5; i++)
        square(matrix, matrix + cells, states);
    memcpy(arrivals->stationary, matrix, states * sizeof *matrix);
    return true;
}

static void settle_two(Arrivals *arrivals)
{
    double both = arrivals->generator[1] + arrivals->generator[2];
    arrivals->stationary[0] = arrivals->generator[2] / both;
    arrivals->stationary[1] = arrivals->generator[1] / both;
    arrivals->memory = 1 / both;
    /* Slotted states that switch in most cycles alternate, which they remember too. */
    double decay = arrivals->slotted ? fmin(both, fmax(2 - both, 1e-4)) : both;
    arrivals->forgotten = MEMORIES_TO_FORGET / decay;
}

static weft_status find_stationary(Arrivals *arrivals, weft_error *error)
{
    double fastest = fill_diagonal(arrivals);
    bool settled = fastest > 0;
    if (settled && arrivals->states == 2) {
        settle_two(arrivals);
    } else if (settled) {
        double *matrices = calloc(2 * (size_t)arrivals->states * arrivals->states, sizeof(double));
        if (!matrices)
            return NO_MEMORY(error);
        settled = settle_by_squaring(arrivals, fastest, matrices);
        free(matrices);
    }
    if (!settled)
        return BAD_INPUT(error, "some states never lead to each other, so the load would depend on "
                                "the first; give switching rates above 0");
    return WEFT_OK;
}

/* Keeps one state if all that count have the same rate. */
static bool collapse(Arrivals *arrivals, const double *shares)
{
    double least = INFINITY, most = 0;
    for (uint32_t state = 0; state < arrivals->states; state++) {
        if (!shares || shares[state] > 0) {
            least = fmin(least, arrivals->rates[state]);
            most = fmax(most, arrivals->rates[state]);
        }
    }
    if (least < most)
        return false;
    arrivals->states = 1;
    arrivals->mean_rate = arrivals->rates[0] = most;
    arrivals->stationary[0] = 1;
    arrivals->generator[0] = arrivals->memory = arrivals->forgotten = 0;
    return true;
}

weft_status arrivals_settle(Arrivals *arrivals, weft_error *error)
{
    if (collapse(arrivals, NULL))
        return WEFT_OK;
    TRY(find_stationary(arrivals, error));
    if (collapse(arrivals, arrivals->stationary))
        return WEFT_OK;
    arrivals->mean_rate = 0;
    for (uint32_t state = 0; state < arrivals->states; state++)
        arrivals->mean_rate += arrivals->stationary[state] * arrivals->rates[state];
    return WEFT_OK;
}
