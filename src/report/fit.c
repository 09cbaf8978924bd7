/* A fitted source, for people. */
#include "report/writers.h"

static void write_states(const json_t *fit, FILE *stream)
{
    double rate = json_number_at(fit, "rate");
    fputs("Bursty: a two-state MMPP\n", stream);
    fprintf(stream, "  bursts      %.4g packets a cycle (%.3g times the mean), for %.4g cycles\n",
            json_number_at(fit, "l1"), json_number_at(fit, "l1") / rate,
            1 / json_number_at(fit, "s1"));
    fprintf(stream, "  between     %.4g packets a cycle (%.3g times the mean), for %.4g cycles\n",
            json_number_at(fit, "l2"), json_number_at(fit, "l2") / rate,
            1 / json_number_at(fit, "s2"));
}

static void write_dispersion(const json_t *scales, FILE *stream)
{
    fputs("\nVariance over mean of the arrivals in a window\n", stream);
    fprintf(stream, "%12s %10s %10s\n", "cycles", "measured", "fitted");
    for (size_t i = 0; i < json_array_size(scales); i += 2) {
        const json_t *scale = json_array_get(scales, i);
        fprintf(stream, "%12.6g %10.2f %10.2f\n", json_number_at(scale, "window"),
                json_number_at(scale, "measured"), json_number_at(scale, "fitted"));
    }
}

static weft_status write_text(const json_t *fit, FILE *stream, weft_error *error)
{
    const char *injection = json_string_value(json_at(fit, "injection"));
    const char *verdict = json_string_value(json_at(fit, "quality.verdict"));
    if (!injection || !verdict)
        return weft_fail(error, WEFT_BAD_INPUT, "the fit has no injection or no quality");
    fprintf(stream, "--injection %s\n\n", injection);
    if (json_number_at(fit, "l1") > json_number_at(fit, "l2"))
        write_states(fit, stream);
    else
        fputs("Poisson: the arrivals show no bursts\n", stream);
    fprintf(stream, "  mean        %.4g packets a cycle, from %.0f arrivals in %.6g cycles\n",
            json_number_at(fit, "rate"), json_number_at(fit, "arrivals"),
            json_number_at(fit, "span"));
    fprintf(stream, "  fit         %s: dispersion off by %.1f%%, gap distribution by %.1f%%\n",
            verdict, 100 * json_number_at(fit, "quality.dispersion_error"),
            100 * json_number_at(fit, "quality.gap_distance"));
    write_dispersion(json_at(fit, "dispersion"), stream);
    return WEFT_OK;
}

const ResultWriter fit_writer = {"weft-fit/1", write_text, NULL};
