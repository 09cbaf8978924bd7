#include "model/dispersion.h"

#include <math.h>

enum { FEWEST_WINDOWS = 50, DECAYS_TRIED = 400 };
#define SHORTEST_WINDOW 0.25
#define SIGNIFICANT_DEVIATIONS 4.0
#define AMPLE_WINDOWS 1000.0 /* a scale with fewer is noisy, and counts for less in the error */

static CountScale measure_scale(const double *times, size_t count, double window)
{
    size_t windows = (size_t)(times[count - 1] / window), next = 0;
    double first = 0, second = 0, third = 0; /* about the expected count */
    for (size_t i = 1; i <= windows; i++) {
        size_t start = next;
        while (next < count && times[next] < (double)i * window)
            next++;
        double excess = (double)(next - start) - window;
        first += excess;
        second += excess * excess;
        third += excess * excess * excess;
    }
    double shift = first / (double)windows, mean = window + shift;
    double variance = second / (double)windows - shift * shift;
    double central = third / (double)windows - 3 * shift * variance - shift * shift * shift;
    return (CountScale){window, (double)windows, variance / mean,
                        central - 3 * variance + 2 * mean};
}

Dispersion dispersion_measure(const double *times, size_t count)
{
    Dispersion dispersion = {0};
    double window = SHORTEST_WINDOW;
    while (times[count - 1] / window >= FEWEST_WINDOWS) {
        dispersion.scales[dispersion.count++] = measure_scale(times, count, window);
        window *= 2;
    }
    return dispersion;
}

static bool departs_from_poisson(const Dispersion *dispersion, double direction)
{
    for (size_t i = 0; i < dispersion->count; i++) {
        const CountScale *scale = &dispersion->scales[i];
        if (direction * (scale->index - 1) * sqrt(scale->windows / 2) >= SIGNIFICANT_DEVIATIONS)
            return true;
    }
    return false;
}

bool dispersion_is_bursty(const Dispersion *dispersion)
{
    return departs_from_poisson(dispersion, 1);
}

bool dispersion_is_smooth(const Dispersion *dispersion)
{
    return departs_from_poisson(dispersion, -1);
}

/* The share of its excess over 1 that the index has reached in a window of so many memories. */
static double growth(double memories)
{
    return 1 + expm1(-memories) / memories;
}

typedef struct Curve {
    double decay, excess, residual;
} Curve;

static Curve fit_excess(const Dispersion *dispersion, double decay)
{
    double measured_squares = 0, products = 0, growth_squares = 0;
    for (size_t i = 0; i < dispersion->count; i++) {
        const CountScale *scale = &dispersion->scales[i];
        double size = fmax(1, scale->index), weight = scale->windows / (size * size);
        double measured = scale->index - 1, grown = growth(decay * scale->window);
        measured_squares += weight * measured * measured;
        products += weight * measured * grown;
        growth_squares += weight * grown * grown;
    }
    double excess = fmax(0, products / growth_squares);
    return (Curve){decay, excess, measured_squares - excess * products};
}

/* The rate's third moment shows best in the window that is nearest to the memory. */
static double third_moment(const Dispersion *dispersion, double decay)
{
    const CountScale *nearest = dispersion->scales;
    for (size_t i = 1; i < dispersion->count; i++)
        if (fabs(log(decay * dispersion->scales[i].window)) < fabs(log(decay * nearest->window)))
            nearest = &dispersion->scales[i];
    double x = decay * nearest->window;
    return nearest->third * decay * decay * decay / (6 * (x - 2 + (x + 2) * exp(-x)));
}

TwoState dispersion_fit(const Dispersion *dispersion)
{
    double slowest = 1 / dispersion->scales[dispersion->count - 1].window;
    double range = 4 / SHORTEST_WINDOW / slowest;
    Curve best = fit_excess(dispersion, slowest);
    for (int i = 1; i < DECAYS_TRIED; i++) {
        Curve curve = fit_excess(dispersion, slowest * pow(range, i / (DECAYS_TRIED - 1.0)));
        if (curve.residual < best.residual)
            best = curve;
    }
    return two_state_from_moments((weft_rate_moments){
        1, best.excess * best.decay / 2, third_moment(dispersion, best.decay), 1 / best.decay});
}

double dispersion_of_source(TwoState source, double window)
{
    weft_rate_moments rate = two_state_moments(source);
    if (rate.variance == 0)
        return 1;
    return 1 + 2 * rate.variance * rate.memory / rate.mean * growth(window / rate.memory);
}

double dispersion_error(const Dispersion *dispersion, TwoState source)
{
    double squares = 0, total = 0;
    for (size_t i = 0; i < dispersion->count; i++) {
        const CountScale *scale = &dispersion->scales[i];
        double weight = fmin(scale->windows, AMPLE_WINDOWS);
        double error = scale->index / dispersion_of_source(source, scale->window) - 1;
        squares += weight * error * error;
        total += weight;
    }
    return sqrt(squares / total);
}
