/* Stationary distributions by the elimination of Grassmann, Taksar and Heyman (1985). It never
   subtracts, so unlike a general solver it keeps tiny chances accurate. */
#ifndef WEFT_MODEL_MARKOV_H
#define WEFT_MODEL_MARKOV_H

#include <stddef.h>

/* `rates[i * stride + j]` is the rate from i to j, and is overwritten; the diagonal is ignored.
   No move spans more than `reach` states, and state 0 must be reachable from every other. Only
   those moves are touched, so a stride of 2 * reach packs a banded chain with no gaps. */
void markov_stationary(size_t states, size_t reach, size_t stride, double *rates, double *shares);

#endif
