/* A topology and a pattern as a plug-in: a ring with chords, and traffic to the far side of it.
   The built-in `updown` routes any graph without deadlock.

     cc -O2 -shared -fPIC $(pkg-config --cflags weft) chordal_ring.c -o chordal_ring.so
     weft run --plugin ./chordal_ring.so --topology chordal:32,chord=7 --traffic opposite */
#include <stdlib.h>
#include <weft/plugin.h>

enum { NEXT, PREVIOUS, CHORD_AHEAD, CHORD_BACK, ENDPOINT, PORTS };

static const weft_parameter parameters[] = {
    {"routers", WEFT_INTEGER, NULL, 3, 4096, "on the ring", .positional = true, .required = true},
    {"chord", WEFT_INTEGER, "2", 1, 4095, .help = "how many routers a chord skips ahead"},
    {0},
};

static weft_status create(weft_topology *topology, const weft_arguments *arguments,
                          weft_error *error)
{
    topology->routers = topology->endpoints = (uint32_t)weft_argument_integer(arguments, "routers");
    topology->radix = PORTS;
    topology->concentration = 1;
    uint32_t *chord = topology->data = malloc(sizeof *chord);
    if (!chord)
        return weft_fail(error, WEFT_NO_MEMORY, "out of memory");
    *chord = (uint32_t)weft_argument_integer(arguments, "chord");
    if (*chord >= topology->routers)
        return weft_fail(error, WEFT_BAD_INPUT, "the chord must be shorter than the ring");
    return WEFT_OK;
}

static weft_link output(const weft_topology *topology, uint32_t router, uint32_t port)
{
    if (port == ENDPOINT)
        return (weft_link){WEFT_ENDPOINT_LINK, .peer = router, .latency = 1, .rate = 1};
    uint32_t step = port < CHORD_AHEAD ? 1 : *(const uint32_t *)topology->data;
    uint32_t ahead = port == NEXT || port == CHORD_AHEAD ? step : topology->routers - step;
    return (weft_link){WEFT_LOCAL_LINK, (router + ahead) % topology->routers, port ^ 1,
                       topology->local_latency, 1};
}

static weft_attachment ejection(const weft_topology *topology, uint32_t endpoint)
{
    (void)topology;
    return (weft_attachment){endpoint, ENDPOINT};
}

static const weft_topology_descriptor chordal = {
    .about = {WEFT_ABI, WEFT_TOPOLOGY, "chordal", "a ring with chords", .parameters = parameters},
    .default_routing = "updown",
    .create = create,
    .output = output,
    .ejection = ejection,
};

static uint32_t destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    return (source + pattern->topology->endpoints / 2) % pattern->topology->endpoints;
}

static const weft_pattern_descriptor opposite = {
    .about = {WEFT_ABI, WEFT_PATTERN, "opposite", .help = "to the endpoint halfway round"},
    .destination = destination,
};

WEFT_PLUGIN(&chordal.about, &opposite.about)
