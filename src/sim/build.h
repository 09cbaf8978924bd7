/* The steps of making a simulation. Each returns false if memory runs out, and what it made is
   released all the same. */
#ifndef WEFT_SIM_BUILD_H
#define WEFT_SIM_BUILD_H

#include "sim/state.h"

/* Fills in what follows from sim->config alone. */
void derive_rules(Sim *sim);

/* Whether a credit may skip the wire, once the links are known. */
bool credits_can_come_early(const Sim *sim);

/* What wiring finds out about the links. */
typedef struct LinkSurvey {
    uint64_t longest_delay;
    uint64_t shortest_cut; /* the least latency between tiles */
    uint64_t router_links, slow_links;
    uint64_t links_within_a_colour; /* between two tiles */
} LinkSurvey;

/* Counts a tile's blocks and sources. False if they are more than its ids can name. */
bool size_tile(Tile *tile);

/* Connects its ports and sources, once it has been given zeroed memory for them. */
bool wire_tile(Tile *tile, LinkSurvey *survey);

/* Adds what depends on the survey of all tiles: the wheel, the lists and the optional state. */
bool equip_tile(Tile *tile);
void release_tile(Tile *tile);

/* Gives a worker scratch space for the largest tile. */
bool equip_worker(Sim *sim, Worker *worker);
void release_worker(Worker *worker);

#endif
