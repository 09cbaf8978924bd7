#include "topology/topology.h"
#include "traffic/patterns/common.h"

typedef struct Shift {
    weft_divisor block, all;
    uint32_t offset; /* endpoints from a block to its target */
    bool by_port;    /* a grid may number a router's endpoints apart, so ask it who is there */
    uint8_t ports[WEFT_MAX_RADIX];
} Shift;

static const weft_parameter parameters[] = {
    {"shift", WEFT_INTEGER, "1", -1e9, 1e9, "how many groups or routers further on",
     .positional = true},
    {"group", WEFT_INTEGER, NULL, 1, WEFT_MAX_ENDPOINTS,
     .help = "endpoints that count as a group, in place of the network's"},
    {0},
};

static void find_endpoint_ports(const weft_topology *topology, Shift *shift)
{
    uint32_t found = 0;
    for (uint32_t port = 0; port < topology->radix; port++)
        if (topology_output(topology, 0, port).kind == WEFT_ENDPOINT_LINK)
            shift->ports[found++] = (uint8_t)port;
    shift->by_port = true;
}

static weft_status create(weft_pattern *pattern, const weft_arguments *arguments, weft_error *error)
{
    const weft_topology *topology = pattern->topology;
    uint32_t endpoints = topology->endpoints;
    uint32_t block = (uint32_t)weft_argument_integer(arguments, "group");
    if (!block)
        block = block_endpoints(topology);
    if (!block || block > endpoints)
        return BAD_INPUT(error, "%s needs groups of equal size here; give group= from 1 to %u",
                         pattern->descriptor->about.name, endpoints);
    int64_t offset = weft_argument_integer(arguments, "shift") * block % endpoints;
    Shift shift = {weft_divisor_of(block), weft_divisor_of(endpoints),
                   .offset = (uint32_t)(offset < 0 ? offset + endpoints : offset)};
    if (topology->dimensions && !topology->group_endpoints && block > 1 &&
        !weft_argument_given(arguments, "group"))
        find_endpoint_ports(topology, &shift);
    return pattern_keep(pattern, &shift, sizeof shift, error);
}

static uint32_t member_of_target(const weft_pattern *pattern, uint32_t source, uint32_t member)
{
    const Shift *shift = pattern->data;
    uint32_t own = shift->by_port ? topology_ejection(pattern->topology, source).router
                                  : weft_divide(source, shift->block);
    uint32_t first = weft_modulo(own * shift->block.value + shift->offset, shift->all);
    if (shift->by_port)
        return topology_output(pattern->topology, weft_divide(first, shift->block),
                               shift->ports[member])
            .peer;
    return weft_modulo(first + member, shift->all);
}

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    const Shift *shift = pattern->data;
    return member_of_target(pattern, source, weft_random_below(random, shift->block.value));
}

static void add_chances(const weft_pattern *pattern, uint32_t source, double scale, double *chances)
{
    const Shift *shift = pattern->data;
    for (uint32_t member = 0; member < shift->block.value; member++)
        chances[member_of_target(pattern, source, member)] += scale / shift->block.value;
}

const weft_pattern_descriptor adversarial_pattern = {
    PATTERN("adversarial",
            "any endpoint of the next group or router; easy on grids, unlike tornado", parameters),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};

const weft_pattern_descriptor bad_dragon_pattern = {
    PATTERN("bad_dragon", "BookSim's name for adversarial", parameters),
    .create = create,
    .destination = destination,
    .add_chances = add_chances,
};
