/* Burstiness by time scale: how the arrivals in windows of doubling length vary. */
#ifndef WEFT_MODEL_DISPERSION_H
#define WEFT_MODEL_DISPERSION_H

#include "model/two_state.h"

enum { DISPERSION_MOST_SCALES = 64 };

typedef struct CountScale {
    double window, windows; /* their length and their number */
    double index;           /* of dispersion: the counts' variance over their mean */
    double third;           /* their third factorial cumulant */
} CountScale;

typedef struct Dispersion {
    CountScale scales[DISPERSION_MOST_SCALES];
    size_t count;
} Dispersion;

/* The times are sorted, start at 0 and have a mean gap of 1; there are at least 100. */
Dispersion dispersion_measure(const double *times, size_t count);

/* Whether some scale is burstier, or smoother, than a Poisson process by more than chance. */
bool dispersion_is_bursty(const Dispersion *dispersion);
bool dispersion_is_smooth(const Dispersion *dispersion);

/* The source with a mean rate of 1 whose index is nearest in the sense of least squares. */
TwoState dispersion_fit(const Dispersion *dispersion);

double dispersion_of_source(TwoState source, double window);

/* The root mean square of a source's relative error in the index. */
double dispersion_error(const Dispersion *dispersion, TwoState source);

#endif
