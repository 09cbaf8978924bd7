#include "model/process.h"

#include "core/error.h"
#include "model/markov.h"

#include <lapacke.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define FASTEST_RATE 1e50 /* so that no moment overflows */

static weft_status allocate(size_t states, weft_mmpp **mmpp, weft_error *error)
{
    *mmpp = NULL;
    if (states < 1 || states > WEFT_MMPP_MAX_STATES)
        return BAD_INPUT(error,
                         "an MMPP has 1 to %d states, not %zu; match a large one with two states "
                         "before merging it",
                         WEFT_MMPP_MAX_STATES, states);
    double *numbers = calloc(states * (states + 2), sizeof *numbers);
    *mmpp = numbers ? malloc(sizeof **mmpp) : NULL;
    if (!*mmpp) {
        free(numbers);
        return NO_MEMORY(error);
    }
    **mmpp = (weft_mmpp){.states = states,
                         .rates = numbers,
                         .shares = numbers + states,
                         .switching = numbers + 2 * states};
    return WEFT_OK;
}

void weft_mmpp_destroy(weft_mmpp *mmpp)
{
    if (mmpp)
        free(mmpp->rates);
    free(mmpp);
}

static weft_status check_rates(const double *rates, size_t count, weft_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!(rates[i] >= 0 && rates[i] <= FASTEST_RATE))
            return BAD_INPUT(error, "an MMPP's rates must be from 0 to %g, not %g", FASTEST_RATE,
                             rates[i]);
    return WEFT_OK;
}

/* Marks `target` and every unmarked state that leads to it, and returns how many that is. */
static size_t mark_leading_to(const weft_mmpp *mmpp, size_t target, bool *marked)
{
    size_t count = 1;
    marked[target] = true;
    for (size_t from = 0; from < mmpp->states; from++)
        if (!marked[from] && mmpp->switching[from * mmpp->states + target] > 0)
            count += mark_leading_to(mmpp, from, marked);
    return count;
}

/* If any state is reachable from all, so is the one at which the last search starts. */
static weft_status find_recurrent_state(weft_mmpp *mmpp, weft_error *error)
{
    bool marked[WEFT_MMPP_MAX_STATES] = {false};
    for (size_t state = 0; state < mmpp->states; state++) {
        if (!marked[state]) {
            mmpp->recurrent = state;
            mark_leading_to(mmpp, state, marked);
        }
    }
    memset(marked, 0, sizeof marked);
    if (mark_leading_to(mmpp, mmpp->recurrent, marked) < mmpp->states)
        return BAD_INPUT(error, "the MMPP's states fall into groups that never reach each other, "
                                "so it has no one mean rate; add a switching rate between them");
    return WEFT_OK;
}

static void swap_numbers(double *a, double *b)
{
    double kept = *a;
    *a = *b;
    *b = kept;
}

void process_stationary(const weft_mmpp *mmpp, double *rates, double *shares)
{
    size_t states = mmpp->states, root = mmpp->recurrent;
    for (size_t i = 0; i < states; i++)
        swap_numbers(&rates[i], &rates[root * states + i]);
    for (size_t i = 0; i < states; i++)
        swap_numbers(&rates[i * states], &rates[i * states + root]);
    markov_stationary(states, states, states, rates, shares);
    swap_numbers(&shares[0], &shares[root]);
}

/* The integral of the rate's autocovariance is shares . (deviations * x), where x solves
   -Q x = deviations. That fixes x up to a constant, so one state's x is set to 0. */
static double integrated_covariance(const weft_mmpp *mmpp, double *matrix)
{
    size_t states = mmpp->states, root = mmpp->recurrent;
    double x[WEFT_MMPP_MAX_STATES];
    lapack_int pivots[WEFT_MMPP_MAX_STATES], order = (lapack_int)states;
    memset(matrix, 0, states * states * sizeof *matrix);
    for (size_t from = 0; from < states; from++) {
        x[from] = from == root ? 0 : mmpp->rates[from] - mmpp->moments.mean;
        for (size_t to = 0; from != root && to < states; to++) {
            matrix[to * states + from] -= mmpp->switching[from * states + to];
            matrix[from * states + from] += mmpp->switching[from * states + to];
        }
    }
    matrix[root * states + root] = 1;
    if (LAPACKE_dgesv_work(LAPACK_COL_MAJOR, order, 1, matrix, order, pivots, x, order) != 0)
        return NAN;
    double integral = 0;
    for (size_t state = 0; state < states; state++)
        integral += mmpp->shares[state] * (mmpp->rates[state] - mmpp->moments.mean) * x[state];
    return integral;
}

static weft_status find_moments(weft_mmpp *mmpp, weft_error *error)
{
    size_t states = mmpp->states;
    double *scratch = malloc(states * states * sizeof *scratch);
    if (!scratch)
        return NO_MEMORY(error);
    memcpy(scratch, mmpp->switching, states * states * sizeof *scratch);
    process_stationary(mmpp, scratch, mmpp->shares);
    weft_rate_moments *moments = &mmpp->moments;
    for (size_t state = 0; state < states; state++)
        moments->mean += mmpp->shares[state] * mmpp->rates[state];
    for (size_t state = 0; state < states; state++) {
        double deviation = mmpp->rates[state] - moments->mean;
        moments->variance += mmpp->shares[state] * deviation * deviation;
        moments->third += mmpp->shares[state] * deviation * deviation * deviation;
    }
    if (moments->variance > 1e-24 * moments->mean * moments->mean)
        moments->memory = integrated_covariance(mmpp, scratch) / moments->variance;
    free(scratch);
    if (!isfinite(moments->mean) || !isfinite(moments->memory))
        return BAD_INPUT(error, "the MMPP's switching rates are too far apart to solve");
    return WEFT_OK;
}

/* Checks and completes a source whose rates are filled in, or else destroys it. */
static weft_status finish(weft_mmpp **mmpp, weft_error *error)
{
    size_t states = (*mmpp)->states;
    for (size_t state = 0; state < states; state++)
        (*mmpp)->switching[state * states + state] = 0;
    weft_status status = check_rates((*mmpp)->rates, states, error);
    if (status == WEFT_OK)
        status = check_rates((*mmpp)->switching, states * states, error);
    if (status == WEFT_OK)
        status = find_recurrent_state(*mmpp, error);
    if (status == WEFT_OK)
        status = find_moments(*mmpp, error);
    if (status != WEFT_OK) {
        weft_mmpp_destroy(*mmpp);
        *mmpp = NULL;
    }
    return status;
}

weft_status weft_mmpp_create(size_t states, const double *rates, const double *switching,
                             weft_mmpp **mmpp, weft_error *error)
{
    TRY(allocate(states, mmpp, error));
    memcpy((*mmpp)->rates, rates, states * sizeof *rates);
    memcpy((*mmpp)->switching, switching, states * states * sizeof *switching);
    return finish(mmpp, error);
}

size_t weft_mmpp_states(const weft_mmpp *mmpp)
{
    return mmpp->states;
}

double weft_mmpp_rate(const weft_mmpp *mmpp, size_t state)
{
    return state < mmpp->states ? mmpp->rates[state] : NAN;
}

double weft_mmpp_switching(const weft_mmpp *mmpp, size_t from, size_t to)
{
    size_t states = mmpp->states;
    return from < states && to < states ? mmpp->switching[from * states + to] : NAN;
}

double weft_mmpp_share(const weft_mmpp *mmpp, size_t state)
{
    return state < mmpp->states ? mmpp->shares[state] : NAN;
}

weft_rate_moments weft_mmpp_moments(const weft_mmpp *mmpp)
{
    return mmpp->moments;
}

weft_status weft_mmpp_superpose(const weft_mmpp *first, const weft_mmpp *second, weft_mmpp **sum,
                                weft_error *error)
{
    size_t outer = first->states, inner = second->states, states = outer * inner;
    TRY(allocate(states, sum, error));
    for (size_t state = 0; state < states; state++) {
        size_t i = state / inner, j = state % inner;
        double *leaving = &(*sum)->switching[state * states];
        (*sum)->rates[state] = first->rates[i] + second->rates[j];
        for (size_t to = 0; to < outer; to++)
            leaving[to * inner + j] += first->switching[i * outer + to];
        for (size_t to = 0; to < inner; to++)
            leaving[i * inner + to] += second->switching[j * inner + to];
    }
    return finish(sum, error);
}

weft_status weft_mmpp_split(const weft_mmpp *mmpp, double share, weft_mmpp **part,
                            weft_error *error)
{
    *part = NULL;
    if (!(share >= 0 && share <= 1))
        return BAD_INPUT(error, "the share of a split must be from 0 to 1, not %g", share);
    double rates[WEFT_MMPP_MAX_STATES];
    for (size_t state = 0; state < mmpp->states; state++)
        rates[state] = mmpp->rates[state] * share;
    return weft_mmpp_create(mmpp->states, rates, mmpp->switching, part, error);
}

weft_status process_from_two_state(TwoState source, weft_mmpp **mmpp, weft_error *error)
{
    return weft_mmpp_create(2, (double[]){source.l1, source.l2},
                            (double[]){0, source.s1, source.s2, 0}, mmpp, error);
}

TwoState process_to_two_state(const weft_mmpp *mmpp)
{
    if (mmpp->states != 2)
        return two_state_from_moments(mmpp->moments);
    return two_state_canonical(mmpp->rates[0], mmpp->rates[1], mmpp->switching[1],
                               mmpp->switching[2]);
}

weft_status weft_mmpp_match(const weft_mmpp *mmpp, weft_mmpp **matched, weft_error *error)
{
    return process_from_two_state(process_to_two_state(mmpp), matched, error);
}

weft_status weft_mmpp_composite(const weft_mmpp *mmpp, double count, weft_mmpp **matched,
                                weft_error *error)
{
    *matched = NULL;
    if (!(count >= 0 && isfinite(count)))
        return BAD_INPUT(error, "the number of copies must be 0 or more, not %g", count);
    return process_from_two_state(two_state_from_moments(moments_of_copies(mmpp->moments, count)),
                                  matched, error);
}
