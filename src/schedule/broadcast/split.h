/* Informs the positions of a line in the fewest rounds. In each round every band is cut into
   ports + 1 parts, and the band's owner sends to the owner of each part but its own. */
#ifndef WEFT_SCHEDULE_BROADCAST_SPLIT_H
#define WEFT_SCHEDULE_BROADCAST_SPLIT_H

#include "schedule/lattice.h"

typedef struct Band {
    uint32_t start, length;
} Band;

typedef struct SplitTarget {
    int32_t offset; /* from the sender */
    int32_t rank;   /* of its part, counted from the sender's */
} SplitTarget;

/* The least r with (ports + 1)^r >= length. */
unsigned split_rounds(uint32_t length, unsigned ports);

unsigned band_parts(Band band, unsigned ports);
Band band_part(Band band, unsigned ports, unsigned part);
Band band_part_holding(Band band, unsigned ports, uint32_t position);

/* The position that is informed from the start. */
uint32_t split_owner(uint32_t length, unsigned ports);

/* Whom an informed position sends to in a round. Returns how many. */
unsigned split_targets(uint32_t length, unsigned ports, unsigned round, uint32_t position,
                       SplitTarget targets[LATTICE_MOST_LINKS]);

#endif
