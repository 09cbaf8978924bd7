/* The model's predictions, for people and for spreadsheets. */
#include "core/error.h"
#include "formats/csv.h"
#include "report/writers.h"
#include "study/point.h"

#include <math.h>

static void write_heading(const json_t *model, FILE *stream)
{
    fprintf(stream, "%s, %s routing, %s router, %.0f VCs, %.0f-flit packets, %s injection\n",
            text_or(model, "config.topology", "?"), text_or(model, "config.routing", "?"),
            text_or(model, "config.router", "?"), json_number_at(model, "config.vcs"),
            json_number_at(model, "zero_load_latency") - json_number_at(model, "hops"),
            text_or(model, "config.injection", "?"));
    fprintf(stream, "%s model: %.2f cycles at zero load, %.2f hops, saturation at load %.3g\n\n",
            text_or(model, "config.variant", "?"), json_number_at(model, "zero_load_latency"),
            json_number_at(model, "hops"), json_number_at(model, "saturation"));
}

static void write_number(const json_t *point, const char *path, int width, FILE *stream)
{
    double value = json_number_at(point, path);
    if (isnan(value))
        fprintf(stream, " %*s", width, "-");
    else
        fprintf(stream, value < 1e7 ? " %*.2f" : " %*.3g", width, value);
}

static void write_comparison(const json_t *point, FILE *stream)
{
    if (!point_is_ok(json_at(point, "simulation"))) {
        fprintf(stream, " %10s", text_or(point, "simulation.status", "?"));
        return;
    }
    write_number(point, "simulation.latency.mean", 10, stream);
    write_number(point, "simulation.latency.ci95", 7, stream);
    if (json_is_number(json_at(point, "error.latency")))
        fprintf(stream, " %+7.1f%%", 100 * json_number_at(point, "error.latency"));
    if (json_is_number(json_at(point, "error.vc_occupancy")))
        fprintf(stream, " %15.1f%%", 100 * json_number_at(point, "error.vc_occupancy"));
}

static void write_point(const json_t *point, FILE *stream)
{
    fprintf(stream, "%8.4g", json_number_at(point, "offered"));
    if (json_is_number(json_at(point, "latency.mean")))
        write_number(point, "latency.mean", 10, stream);
    else
        fprintf(stream, " %10s", "saturated");
    write_number(point, "latency.source_wait", 12, stream);
    write_number(point, "latency.blocking", 9, stream);
    write_number(point, "latency.transfer", 9, stream);
    if (json_at(point, "simulation"))
        write_comparison(point, stream);
    fputc('\n', stream);
}

static void write_occupancy(const json_t *point, FILE *stream)
{
    const json_t *predicted = json_at(point, "vc_occupancy");
    const json_t *simulated = json_at(point, "simulation.vc_occupancy");
    if (!predicted)
        return;
    fprintf(stream, "\n%8s %10s%s\n", "VCs held", "of time", simulated ? "    simulated" : "");
    for (size_t held = 0; held < json_array_size(predicted); held++) {
        fprintf(stream, "%8zu %9.2f%%", held,
                100 * json_number_value(json_array_get(predicted, held)));
        if (simulated)
            fprintf(stream, " %11.2f%%", 100 * json_number_value(json_array_get(simulated, held)));
        fputc('\n', stream);
    }
}

static weft_status write_text(const json_t *model, FILE *stream, weft_error *error)
{
    (void)error;
    const json_t *points = json_at(model, "points");
    write_heading(model, stream);
    fprintf(stream, "%8s %10s %12s %9s %9s", "load", "latency", "source wait", "blocking",
            "transfer");
    if (json_at(points, "0.simulation"))
        fprintf(stream, " %10s %7s %8s %16s", "simulated", "+-95%", "error", "occupancy error");
    fputc('\n', stream);
    for (size_t i = 0; i < json_array_size(points); i++)
        write_point(json_array_get(points, i), stream);
    if (json_array_size(points) == 1)
        write_occupancy(json_array_get(points, 0), stream);
    return WEFT_OK;
}

/* Lists make no columns, so the list becomes an object with a key for each position. */
static json_t *by_position(const json_t *list)
{
    json_t *object = json_object();
    for (size_t i = 0; i < json_array_size(list); i++) {
        char key[24];
        snprintf(key, sizeof key, "%zu", i);
        if (json_object_set(object, key, json_array_get(list, i)) != 0) {
            json_decref(object);
            return NULL;
        }
    }
    return object;
}

static json_t *point_to_row(const json_t *model, const json_t *point)
{
    return json_pack(
        "{sO* sO* sO* sO* sO* s{sO* sO*} so sO*}", "offered", json_at(point, "offered"), "status",
        json_at(point, "status"), "latency", json_at(point, "latency"), "saturation",
        json_at(model, "saturation"), "error", json_at(point, "error"), "simulation", "status",
        json_at(point, "simulation.status"), "latency", json_at(point, "simulation.latency"),
        "vc_occupancy", by_position(json_at(point, "vc_occupancy")), "config",
        json_at(model, "config"));
}

static weft_status write_csv(const json_t *model, FILE *stream, weft_error *error)
{
    const json_t *points = json_at(model, "points");
    json_t *rows = json_array();
    bool built = rows != NULL;
    for (size_t i = 0; built && i < json_array_size(points); i++)
        built = json_array_append_new(rows, point_to_row(model, json_array_get(points, i))) == 0;
    weft_status status = built ? csv_write_rows(rows, stream, error) : NO_MEMORY(error);
    json_decref(rows);
    return status;
}

const ResultWriter model_writer = {"weft-model/1", write_text, write_csv};
