/* A two-state source from arrival times, and how well it describes them. */
#ifndef WEFT_MODEL_FIT_H
#define WEFT_MODEL_FIT_H

#include "model/dispersion.h"

enum { FIT_FEWEST_ARRIVALS = 1000 };

typedef struct Fit {
    TwoState source;
    double span; /* from the first arrival to the last */
    Dispersion dispersion;
    double dispersion_error;
    double gap_distance; /* Kolmogorov-Smirnov, between the measured gaps and the source's */
    bool smooth;         /* more regular than any MMPP */
    bool good;
} Fit;

/* The times may be in any order. */
weft_status fit_arrivals(const double *times, size_t count, Fit *fit, weft_error *error);

#endif
