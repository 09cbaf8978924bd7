/* MMPPs with any number of states. */
#ifndef WEFT_MODEL_PROCESS_H
#define WEFT_MODEL_PROCESS_H

#include "model/two_state.h"

struct weft_mmpp {
    size_t states;
    size_t recurrent; /* a state that is reachable from all */
    weft_rate_moments moments;
    double *rates, *shares;
    double *switching; /* with a diagonal of 0 */
};

weft_status process_from_two_state(TwoState source, weft_mmpp **mmpp, weft_error *error);

/* The source itself if it has at most two states; otherwise the one with the same moments. */
TwoState process_to_two_state(const weft_mmpp *mmpp);

/* The stationary distribution of a chain on the source's states that has all of the source's
   moves, and perhaps more. Overwrites `rates`. */
void process_stationary(const weft_mmpp *mmpp, double *rates, double *shares);

#endif
