#include "schedule/broadcast/split.h"

unsigned split_rounds(uint32_t length, unsigned ports)
{
    unsigned rounds = 0;
    for (uint64_t reached = 1; reached < length; reached *= ports + 1)
        rounds++;
    return rounds;
}

unsigned band_parts(Band band, unsigned ports)
{
    return band.length <= ports ? band.length : ports + 1;
}

Band band_part(Band band, unsigned ports, unsigned part)
{
    unsigned parts = band_parts(band, ports);
    uint32_t start = part * band.length / parts;
    return (Band){band.start + start, (part + 1) * band.length / parts - start};
}

Band band_part_holding(Band band, unsigned ports, uint32_t position)
{
    uint32_t through = position - band.start + 1;
    return band_part(band, ports, (through * band_parts(band, ports) - 1) / band.length);
}

/* The band that holds a position of the line after some rounds. */
static Band band_holding(uint32_t length, unsigned ports, unsigned rounds, uint32_t position)
{
    Band band = {0, length};
    while (rounds-- > 0)
        band = band_part_holding(band, ports, position);
    return band;
}

static unsigned owning_part(Band band, unsigned ports)
{
    return (band_parts(band, ports) - 1) / 2;
}

static uint32_t band_owner(Band band, unsigned ports)
{
    while (band.length > 1)
        band = band_part(band, ports, owning_part(band, ports));
    return band.start;
}

uint32_t split_owner(uint32_t length, unsigned ports)
{
    return band_owner((Band){0, length}, ports);
}

unsigned split_targets(uint32_t length, unsigned ports, unsigned round, uint32_t position,
                       SplitTarget targets[LATTICE_MOST_LINKS])
{
    Band band = band_holding(length, ports, round, position);
    unsigned count = 0, own = owning_part(band, ports);
    for (unsigned part = 0; part < band_parts(band, ports); part++) {
        if (part == own)
            continue;
        uint32_t target = band_owner(band_part(band, ports, part), ports);
        targets[count++] =
            (SplitTarget){(int32_t)target - (int32_t)position, (int32_t)part - (int32_t)own};
    }
    return count;
}
