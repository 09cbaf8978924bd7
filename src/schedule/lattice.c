#include "schedule/lattice.h"

static Lattice make_lattice(const ScheduleHeader *header, bool sorted)
{
    const ScheduleNetwork *network = &header->network;
    Lattice lattice = {.hypercube = network->hypercube, .nodes = network->nodes};
    for (uint32_t i = 0, stride = 1; i < network->dimensions; stride *= network->sides[i++]) {
        if (network->sides[i] == 1)
            continue;
        unsigned axis = lattice.axes++;
        for (; sorted && axis > 0 && lattice.sides[axis - 1] > network->sides[i]; axis--) {
            lattice.sides[axis] = lattice.sides[axis - 1];
            lattice.network_strides[axis] = lattice.network_strides[axis - 1];
        }
        lattice.sides[axis] = network->sides[i];
        lattice.network_strides[axis] = stride;
    }
    for (uint32_t axis = 0, stride = 1; axis < lattice.axes; stride *= lattice.sides[axis++])
        lattice.strides[axis] = stride;
    lattice.degree = lattice.axes * (lattice.hypercube ? 1 : 2);
    lattice.ports = header->ports < lattice.degree ? header->ports : lattice.degree;
    return lattice;
}

Lattice lattice_of(const ScheduleHeader *header)
{
    return make_lattice(header, false);
}

Lattice lattice_sorted(const ScheduleHeader *header)
{
    return make_lattice(header, true);
}

static uint32_t combine(const Lattice *lattice, uint32_t a, uint32_t b, bool subtract)
{
    if (lattice->hypercube)
        return a ^ b;
    uint32_t node = 0;
    for (unsigned axis = 0; axis < lattice->axes; axis++) {
        uint32_t side = lattice->sides[axis];
        uint32_t at = a % side + (subtract ? side - b % side : b % side);
        node += at % side * lattice->strides[axis];
        a /= side;
        b /= side;
    }
    return node;
}

uint32_t lattice_add(const Lattice *lattice, uint32_t a, uint32_t b)
{
    return combine(lattice, a, b, false);
}

uint32_t lattice_subtract(const Lattice *lattice, uint32_t a, uint32_t b)
{
    return combine(lattice, a, b, true);
}

int32_t ring_shorter_way(uint32_t from, uint32_t to, uint32_t side)
{
    uint32_t up = (to + side - from) % side;
    return 2 * up <= side ? (int32_t)up : (int32_t)up - (int32_t)side;
}
