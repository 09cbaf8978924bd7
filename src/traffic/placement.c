#include "traffic/placement.h"

#include "core/array.h"
#include "core/error.h"
#include "core/options.h"
#include "core/text.h"
#include "core/value.h"
#include "formats/table.h"
#include "traffic/list.h"
#include "traffic/permutation.h"

#include <string.h>

typedef enum Method { LINEAR, SPREAD, RANDOM, LIST, FILE_OF_PLACES } Method;
static const char methods[] = "linear|spread|random|list|file";

static const weft_parameter list_parameters[] = {
    {"endpoints", WEFT_TEXT, .help = "such as 0,5,8-11", .positional = true, .required = true},
    {0},
};
static const weft_parameter file_parameters[] = {
    {"file", WEFT_PATH, .help = "a row a rank, with its endpoint", .positional = true,
     .required = true},
    {0},
};

typedef struct Places {
    uint32_t ranks, endpoints;
    uint32_t *of_rank;
    size_t count, capacity;
} Places;

/* -1 for one that no header names. */
typedef struct Columns {
    int rank, endpoint;
} Columns;

static weft_status add_row(Places *places, const Table *table, Columns columns, weft_error *error)
{
    if (columns.endpoint < 0 && table->count > 2)
        return BAD_LINE(table->input, error,
                        "give one endpoint a row, or name a column 'endpoint'");
    if (columns.endpoint < 0)
        columns.endpoint = (int)table->count - 1;
    /* A number that alone stands before the endpoint is its rank, whatever it is called. */
    if (columns.rank < 0 && columns.endpoint == 1 && table->count == 2 &&
        (!table->keeps_places || table_is_number(table, 0)))
        columns.rank = 0;
    int64_t value;
    if (columns.rank >= 0) {
        TRY(table_integer(table, (size_t)columns.rank, "rank", 0, WEFT_MAX_ENDPOINTS, &value,
                          error));
        if (value != (int64_t)places->count)
            return BAD_LINE(table->input, error,
                            "expected rank %zu; list the ranks in order, from 0", places->count);
    }
    TRY(table_integer(table, (size_t)columns.endpoint, "endpoint", 0, places->endpoints - 1, &value,
                      error));
    if (!ARRAY_RESERVE(places->of_rank, places->capacity, places->count + 1))
        return NO_MEMORY(error);
    places->of_rank[places->count++] = (uint32_t)value;
    return WEFT_OK;
}

static weft_status read_rows(Places *places, Table *table, weft_error *error)
{
    static const char endpoint_names[] = "endpoint|node|host";
    for (Columns columns = {-1, -1};;) {
        TRY(table_next(table, error));
        if (table->count == 0)
            return places->count ? WEFT_OK
                                 : BAD_LINE(table->input, error, "the file names no endpoint");
        if (places->count > 0 || columns.endpoint >= 0 || table_is_number(table, 0)) {
            TRY(add_row(places, table, columns, error));
        } else if (table_find(table, endpoint_names) >= 0) {
            table_take_header(table);
            columns.rank = table_require(table, "rank");
            columns.endpoint = table_require(table, endpoint_names);
        } else if (table_find(table, "rank") >= 0) {
            return BAD_LINE(table->input, error, "the header has no column called 'endpoint'");
        }
    }
}

static weft_status read_file(Places *places, const char *path, weft_error *error)
{
    Table table;
    weft_status status = table_open(path, &table, error);
    if (status == WEFT_OK)
        status = read_rows(places, &table, error);
    table_close(&table);
    return status;
}

static weft_status place_by_rule(Places *places, Method method, uint64_t seed, weft_error *error)
{
    if (places->ranks > places->endpoints)
        return BAD_INPUT(error,
                         "the workload has %u ranks and the network %u endpoints; use a larger "
                         "network, or let ranks share endpoints with list: or file:",
                         places->ranks, places->endpoints);
    places->count = places->ranks;
    places->of_rank = method == RANDOM
                          ? random_permutation(seed, RANDOM_PLACEMENT, places->endpoints)
                          : calloc(places->ranks, sizeof(uint32_t));
    if (!places->of_rank)
        return NO_MEMORY(error);
    uint64_t span = method == SPREAD ? places->endpoints : places->ranks;
    for (uint32_t rank = 0; method != RANDOM && rank < places->ranks; rank++)
        places->of_rank[rank] = (uint32_t)(rank * span / places->ranks);
    return WEFT_OK;
}

static weft_status place(Places *places, weft_options *options, weft_error *error)
{
    const char *spec = weft_options_text(options, "placement");
    char name[SPEC_NAME_SIZE];
    spec = spec ? spec : "linear";
    int method = name_position(methods, spec_name(spec, name));
    if (method < 0)
        return BAD_INPUT(error, "unknown placement '%.60s'; choose from %s", spec, methods);
    const weft_parameter *parameters = method == LIST             ? list_parameters
                                       : method == FILE_OF_PLACES ? file_parameters
                                                                  : NULL;
    weft_arguments *arguments;
    TRY(weft_arguments_parse(spec, parameters, options_base(options, "placement"), &arguments,
                             error));
    weft_status status;
    if (method == LIST)
        status = list_endpoints(weft_argument_text(arguments, "endpoints"), places->endpoints,
                                &places->of_rank, &places->count, error);
    else if (method == FILE_OF_PLACES)
        status = read_file(places, weft_argument_text(arguments, "file"), error);
    else
        status = place_by_rule(places, (Method)method,
                               (uint64_t)weft_options_integer(options, "seed"), error);
    if (status == WEFT_OK && places->count < places->ranks)
        status = BAD_INPUT(error,
                           "it places %zu ranks, and the workload has %u; list more, or give the "
                           "workload ranks=%zu",
                           places->count, places->ranks, places->count);
    if (status == WEFT_OK)
        status = weft_options_set(options, "placement", weft_arguments_spec(arguments), error);
    weft_arguments_destroy(arguments);
    return status;
}

weft_status placement_create(weft_options *options, uint32_t ranks, uint32_t endpoints,
                             uint32_t **places, weft_error *error)
{
    Places made = {.ranks = ranks, .endpoints = endpoints};
    weft_status status = place(&made, options, error);
    if (status != WEFT_OK)
        free(made.of_rank);
    *places = status == WEFT_OK ? made.of_rank : NULL;
    options_blame(options, "placement", status, error);
    return status;
}
