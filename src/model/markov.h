/* Stationary distributions by the elimination of Grassmann, Taksar and Heyman (1985). It never
   subtracts, so unlike a general solver it keeps tiny chances accurate. */
#ifndef WEFT_MODEL_MARKOV_H
#define WEFT_MODEL_MARKOV_H

#include <stddef.h>

/* `rates[i * states + j]` is the rate from i to j, and is overwritten; the diagonal is ignored.
   No move spans more than `reach` states, and state 0 must be reachable from every other. */
void markov_stationary(size_t states, size_t reach, double *rates, double *shares);

#endif
