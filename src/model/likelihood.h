/* How likely a two-state source makes the gaps between arrivals. Times are sorted, and have a
   mean gap of 1. */
#ifndef WEFT_MODEL_LIKELIHOOD_H
#define WEFT_MODEL_LIKELIHOOD_H

#include "model/two_state.h"

/* The most likely source near `start`. */
TwoState likelihood_maximise(const double *times, size_t count, TwoState start);

/* The chance that a gap between two arrivals is at most `gap`. */
double gap_distribution(TwoState source, double gap);

#endif
