/* Joins a tile's ports and sources along the topology's links. */
#include "sim/build.h"
#include "sim/stages.h"
#include "topology/topology.h"

#include <stdlib.h>

static uint32_t count_endpoints(const Tile *tile)
{
    const weft_topology *topology = tile->sim->topology;
    uint32_t endpoints = 0;
    for (uint32_t i = 0; i < tile->slots / tile->sim->config.subnets; i++)
        for (uint32_t port = 0; port < topology->radix; port++)
            endpoints +=
                topology_input(topology, tile->routers[i], port).kind == WEFT_ENDPOINT_LINK;
    return endpoints;
}

/* What to add to the address of one of a port's VCs to get the id of its partner's half. */
static uint32_t offset_to(const Port *port, uint32_t partner_port, ptrdiff_t between_halves)
{
    return partner_port + (uint32_t)between_halves - (uint32_t)(uintptr_t)port;
}

static uint32_t wire_delay(const Sim *sim, weft_link link)
{
    return link.latency + !sim->config.router.ideal;
}

static void start_port(const Tile *tile, Port *port, uint32_t router, uint32_t index)
{
    port->router = router;
    port->index = (uint8_t)index;
    port->last_input = port->last_output = port->last_vc = UINT8_MAX;
    for (uint32_t i = 0; i < tile->sim->config.router.vcs; i++) {
        port->vcs[i].input.last_output = UINT16_MAX;
        port->vcs[i].output = (OutputVc){.last_input = UINT16_MAX, .index = (uint8_t)i};
    }
}

static void connect_output(Tile *tile, Port *port, weft_link link, Address far_end,
                           LinkSurvey *survey)
{
    const SimRouter *router = &tile->sim->config.router;
    uint32_t buffer = link.kind == WEFT_GLOBAL_LINK ? router->global_buffer : router->buffer;
    port->to_downstream = offset_to(port, far_end.id, -(ptrdiff_t)sizeof(InputVc));
    port->downstream_tile = tile_as_seen_from(tile, far_end.tile);
    port->flit_delay = (uint16_t)wire_delay(tile->sim, link);
    tile->buffers[block_index(tile, port)] = (uint16_t)buffer;
    for (uint32_t i = 0; i < router->vcs; i++)
        port->vcs[i].output.credits = (uint16_t)buffer;
    survey->slow_links += link.rate < 1;
    if (port->downstream_tile == THIS_TILE)
        return;
    survey->shortest_cut = earlier_of(survey->shortest_cut, link.latency);
    survey->links_within_a_colour +=
        tile_colour(&tile->sim->partition, far_end.tile) == tile->colour;
}

static void connect_sink(Tile *tile, Port *port, weft_link link, LinkSurvey *survey)
{
    const SimRouter *router = &tile->sim->config.router;
    Address itself = address_here(tile, port);
    connect_output(tile, port, link, itself, survey);
    port->to_downstream = offset_to(port, itself.id, 0);
    if (!router->ideal)
        port->flit_delay = (uint16_t)(2U * port->flit_delay + router->credit_delay);
    for (uint32_t i = 0; i < router->vcs; i++)
        port->vcs[i].output.leads = TO_SINK;
    tile->to_endpoint[block_index(tile, port)] = true;
}

static void connect_input(const Tile *tile, Port *port, weft_link link, Address far_end)
{
    const Sim *sim = tile->sim;
    uint32_t held = link.kind == WEFT_ENDPOINT_LINK ? 0 : sim->config.router.credit_delay;
    port->to_upstream = offset_to(port, far_end.id, sizeof(InputVc));
    port->upstream_tile = tile_as_seen_from(tile, far_end.tile);
    port->credit_delay = (uint16_t)(wire_delay(sim, link) + held);
}

static void connect_endpoint(Tile *tile, Port *port, weft_link link, uint32_t endpoint_index,
                             uint32_t subnet, LinkSurvey *survey)
{
    const SimConfig *config = &tile->sim->config;
    uint32_t first_block = tile->router_blocks + endpoint_index * config->subnets;
    uint32_t first_source = endpoint_index * config->class_count;
    Port *far_end = block_at(tile, first_block + subnet);
    start_port(tile, far_end, first_source, 0);
    connect_output(tile, far_end, link, address_here(tile, port), survey);
    connect_input(tile, port, link, address_here(tile, far_end));
    for (uint32_t i = 0; i < config->class_count; i++)
        tile->sources[first_source + i] = (Source){
            .endpoint = link.peer, .first_block = first_block, .traffic_class = (uint8_t)i};
}

static void wire_port(Tile *tile, uint32_t router, uint32_t index, uint32_t *endpoints,
                      LinkSurvey *survey)
{
    const Sim *sim = tile->sim;
    weft_link out = topology_output(sim->topology, router, index);
    weft_link in =
        sim->topology->descriptor->input ? topology_input(sim->topology, router, index) : out;
    for (uint32_t subnet = 0; subnet < sim->config.subnets; subnet++) {
        Port *port = (Port *)(tile->blocks + address_of(sim, router, subnet, index).id);
        start_port(tile, port, router, index);
        if (link_joins_routers(out))
            connect_output(tile, port, out, address_of(sim, out.peer, subnet, out.port), survey);
        else if (out.kind == WEFT_ENDPOINT_LINK)
            connect_sink(tile, port, out, survey);
        if (link_joins_routers(in))
            connect_input(tile, port, in, address_of(sim, in.peer, subnet, in.port));
        else if (in.kind == WEFT_ENDPOINT_LINK)
            connect_endpoint(tile, port, in, *endpoints, subnet, survey);
        survey->router_links += link_joins_routers(out);
        survey->longest_delay =
            later_of(survey->longest_delay, later_of(port->flit_delay, port->credit_delay));
    }
    *endpoints += in.kind == WEFT_ENDPOINT_LINK;
}

bool size_tile(Tile *tile)
{
    const Sim *sim = tile->sim;
    const Partition *partition = &sim->partition;
    uint32_t routers = partition->first[tile->id + 1] - partition->first[tile->id];
    tile->routers = partition->routers + partition->first[tile->id];
    tile->slots = routers * sim->config.subnets;
    uint64_t endpoints = count_endpoints(tile);
    uint64_t blocks = (uint64_t)tile->slots * sim->radix.value + endpoints * sim->config.subnets;
    /* Ids are 32-bit offsets. */
    if ((blocks + 1) << sim->block_shift > UINT32_MAX)
        return false;
    tile->router_blocks = tile->slots * sim->radix.value;
    tile->block_count = (uint32_t)blocks;
    tile->source_count = (uint32_t)endpoints * sim->config.class_count;
    tile->claim_base = 1;
    tile->colour = tile_colour(partition, tile->id);
    return true;
}

bool wire_tile(Tile *tile, LinkSurvey *survey)
{
    const Sim *sim = tile->sim;
    tile->buffers = calloc(tile->block_count + 1, sizeof *tile->buffers);
    tile->to_endpoint = calloc(tile->block_count + 1, sizeof *tile->to_endpoint);
    if (!tile->buffers || !tile->to_endpoint)
        return false;
    uint32_t wired_endpoints = 0;
    for (uint32_t i = 0; i < tile->slots / sim->config.subnets; i++)
        for (uint32_t port = 0; port < sim->radix.value; port++)
            wire_port(tile, tile->routers[i], port, &wired_endpoints, survey);
    return true;
}
