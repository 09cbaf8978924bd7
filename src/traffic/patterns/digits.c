#include "traffic/patterns/digits.h"

#include "topology/topology.h"

typedef struct Digits {
    bool of_router; /* the digits are those of the sender's router, and its port stays */
    uint32_t count;
    struct {
        weft_divisor radix;
        uint32_t step;
    } places[WEFT_MAX_DIMENSIONS];
} Digits;

const weft_parameter digits_parameters[] = {
    {"radix", WEFT_INTEGER, NULL, 2, WEFT_MAX_ENDPOINTS,
     .help = "read ids in this radix, not as the network's coordinates"},
    {"digits", WEFT_INTEGER, NULL, 1, 30, .help = "with radix: keep only this many low digits"},
    {0},
};

static void add_place(Digits *digits, uint32_t radix, uint32_t step)
{
    digits->places[digits->count].radix = weft_divisor_of(radix);
    digits->places[digits->count++].step = step;
}

/* With a `count` of 0, as many digits as the ids have. */
static weft_status add_equal_places(Digits *digits, uint32_t endpoints, uint32_t radix,
                                    uint32_t count, uint32_t step, weft_error *error)
{
    uint64_t span = 1;
    for (; span * radix <= endpoints && (!count || digits->count < count); span *= radix)
        add_place(digits, radix, step);
    if (count ? digits->count < count : span != endpoints)
        return BAD_INPUT(error,
                         "ids in radix %u do not fit %u endpoints; give a radix of which that is a "
                         "power, or leave radix and digits out",
                         radix, endpoints);
    return WEFT_OK;
}

weft_status digits_create(weft_pattern *pattern, const weft_arguments *arguments,
                          uint32_t (*step)(uint32_t radix), weft_error *error)
{
    const weft_topology *topology = pattern->topology;
    uint32_t radix = (uint32_t)weft_argument_integer(arguments, "radix");
    uint32_t count = (uint32_t)weft_argument_integer(arguments, "digits");
    if (count && !radix)
        return BAD_INPUT(error, "digits needs radix too");
    if (!radix && topology->endpoint_radix > 1)
        radix = topology->endpoint_radix;
    Digits digits = {0};
    if (radix) {
        TRY(add_equal_places(&digits, topology->endpoints, radix, count, step(radix), error));
    } else if (topology->dimensions && topology->concentration) {
        digits.of_router = topology->concentration > 1;
        for (uint32_t i = 0; i < topology->dimensions; i++)
            add_place(&digits, topology->sides[i], step(topology->sides[i]));
    } else {
        add_place(&digits, topology->endpoints, step(topology->endpoints));
    }
    return pattern_keep(pattern, &digits, sizeof digits, error);
}

static uint32_t add_steps(const Digits *digits, uint32_t id)
{
    uint32_t moved = 0, unit = 1;
    for (uint32_t i = 0; i < digits->count; i++) {
        weft_divisor radix = digits->places[i].radix;
        uint32_t digit = weft_modulo(id, radix) + digits->places[i].step;
        moved += unit * (digit >= radix.value ? digit - radix.value : digit);
        id = weft_divide(id, radix);
        unit *= radix.value;
    }
    return moved;
}

uint32_t digits_destination(const weft_pattern *pattern, uint32_t source, uint64_t random)
{
    (void)random;
    const Digits *digits = pattern->data;
    if (!digits->of_router)
        return add_steps(digits, source);
    weft_attachment home = topology_ejection(pattern->topology, source);
    return topology_output(pattern->topology, add_steps(digits, home.router), home.port).peer;
}
