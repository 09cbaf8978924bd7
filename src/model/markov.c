#include "model/markov.h"

/* Reroutes every move into `last` to where the chain goes next. */
static void eliminate(size_t stride, size_t first, size_t last, double *rates)
{
    const double *leaving = &rates[last * stride];
    double total = 0;
    for (size_t to = first; to < last; to++)
        total += leaving[to];
    for (size_t from = first; from < last; from++) {
        double *row = &rates[from * stride];
        if (row[last] == 0)
            continue;
        row[last] /= total;
        for (size_t to = first; to < last; to++)
            row[to] += row[last] * leaving[to];
    }
}

void markov_stationary(size_t states, size_t reach, size_t stride, double *rates, double *shares)
{
    for (size_t last = states - 1; last > 0; last--)
        eliminate(stride, last > reach ? last - reach : 0, last, rates);
    double total = shares[0] = 1;
    for (size_t to = 1; to < states; to++) {
        shares[to] = 0;
        for (size_t from = to > reach ? to - reach : 0; from < to; from++)
            shares[to] += shares[from] * rates[from * stride + to];
        total += shares[to];
    }
    for (size_t state = 0; state < states; state++)
        shares[state] /= total;
}
