#include "topology/topology.h"

#include "core/context.h"
#include "core/error.h"
#include "core/options.h"
#include "core/text.h"
#include "topology/faults.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t latency_option(const weft_options *options, const char *name, uint32_t fallback)
{
    if (weft_options_count(options, name) > 0)
        return (uint32_t)weft_options_integer(options, name);
    return fallback ? fallback : 1;
}

static weft_status build(const weft_context *context, weft_options *options,
                         weft_topology *topology, weft_error *error)
{
    const char *spec = weft_options_text(options, "topology");
    if (!spec)
        return BAD_INPUT(error, "no network is given; try mesh:8x8, or see `weft list`");
    const weft_descriptor *about;
    weft_arguments *arguments;
    TRY(context_select(context, WEFT_TOPOLOGY, NULL, spec, options_base(options, "topology"),
                       &about, &arguments, error));
    const weft_topology_descriptor *family = (const weft_topology_descriptor *)about;
    topology->descriptor = family;
    topology->family = about->name;
    topology->local_latency = latency_option(options, "link-latency", family->local_latency);
    topology->global_latency = latency_option(options, "global-latency", family->global_latency);
    weft_status status = family->create(topology, arguments, error);
    if (status == WEFT_OK)
        status = topology_set_size(topology, topology->routers, topology->endpoints,
                                   topology->radix, error);
    if (status == WEFT_OK)
        status = weft_options_set(options, "topology", weft_arguments_spec(arguments), error);
    weft_arguments_destroy(arguments);
    TRY(status);
    if (family->global_latency)
        TRY(options_set_integer(options, "global-latency", topology->global_latency, error));
    return options_set_integer(options, "link-latency", topology->local_latency, error);
}

weft_status topology_create(const weft_context *context, weft_options *options,
                            weft_topology **topology, weft_error *error)
{
    *topology = calloc(1, sizeof **topology);
    weft_status status = *topology ? build(context, options, *topology, error) : NO_MEMORY(error);
    options_blame(options, "topology", status, error);
    if (status == WEFT_OK && weft_options_text(options, "faults"))
        status = options_blame(options, "faults", faults_apply(options, topology, error), error);
    if (status != WEFT_OK) {
        topology_destroy(*topology);
        *topology = NULL;
    }
    return status;
}

void topology_destroy(weft_topology *topology)
{
    if (!topology)
        return;
    if (topology->data && topology->descriptor->destroy)
        topology->descriptor->destroy(topology->data);
    else
        free(topology->data);
    free(topology);
}

weft_status topology_set_size(weft_topology *topology, double routers, double endpoints,
                              double radix, weft_error *error)
{
    if (routers > WEFT_MAX_ROUTERS || endpoints > WEFT_MAX_ENDPOINTS)
        return BAD_INPUT(error,
                         "%.3g routers with %.3g endpoints are past the limit of %" PRIu32
                         " of each; choose a smaller network",
                         routers, endpoints, WEFT_MAX_ROUTERS);
    if (radix > WEFT_MAX_RADIX)
        return BAD_INPUT(error,
                         "a router would have %.0f ports, past the limit of %d; choose fewer "
                         "links or endpoints a router",
                         radix, WEFT_MAX_RADIX);
    if (routers < 1 || endpoints < 1 || radix < 1)
        return BAD_INPUT(error, "the network needs at least one router and one endpoint");
    topology->routers = (uint32_t)routers;
    topology->endpoints = (uint32_t)endpoints;
    topology->radix = (uint32_t)radix;
    return WEFT_OK;
}

const char *topology_router_name(const weft_topology *topology, uint32_t router,
                                 char name[ROUTER_NAME_SIZE])
{
    if (topology->descriptor->name_router)
        topology->descriptor->name_router(topology, router, name, ROUTER_NAME_SIZE);
    else
        snprintf(name, ROUTER_NAME_SIZE, "%" PRIu32, router);
    return name;
}

void topology_name_by_coordinates(const weft_topology *topology, uint32_t router, char *name,
                                  size_t size)
{
    *name = '\0';
    for (uint32_t d = 0; d < topology->dimensions; router /= topology->sides[d++])
        text_append(name, size, "%c%" PRIu32, d ? ',' : '(', router % topology->sides[d]);
    text_append(name, size, ")");
}
