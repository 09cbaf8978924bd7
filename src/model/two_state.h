/* Two-state MMPPs, for which the queues have closed forms. */
#ifndef WEFT_MODEL_TWO_STATE_H
#define WEFT_MODEL_TWO_STATE_H

#include <weft/mmpp.h>

/* l1 >= l2 are the arrival rates, and s1, s2 > 0 the rates of leaving each state. */
typedef struct TwoState {
    double l1, l2, s1, s2;
} TwoState;

TwoState two_state_poisson(double rate);

/* From any rates that are not negative and that give one long-run behaviour. */
TwoState two_state_canonical(double l1, double l2, double s1, double s2);

/* Multiplies the arrival rates, which keeps the shape and the length of the bursts. */
TwoState two_state_scaled(TwoState source, double factor);

double two_state_mean(TwoState source);
weft_rate_moments two_state_moments(TwoState source);

/* Gives up the third moment where it would need a negative rate. */
TwoState two_state_from_moments(weft_rate_moments moments);

/* The moments of `count` merged copies; a fraction is one more copy, split with that share. */
weft_rate_moments moments_of_copies(weft_rate_moments one, double count);

#endif
