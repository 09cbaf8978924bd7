/* The channel dependency graph of a routing (Dally and Seitz 1987), or for one with adaptive VC
   sets the extended graph of its escape channels (Duato 1993 and 1995).

   VCs that no VC set tells apart form one lane. Node channel * lane_count + lane stands for a
   packet that holds such a VC. Later nodes stand for a packet that has gone on over an adaptive
   VC while its tail holds an earlier channel, so a path through them is an indirect dependency.
   Each edge crosses one link. */
#ifndef WEFT_ANALYSIS_DEPENDENCIES_H
#define WEFT_ANALYSIS_DEPENDENCIES_H

#include "analysis/digraph.h"
#include "analysis/proof.h"

typedef struct Dependencies {
    Digraph graph;
    uint32_t lane_count;
    uint32_t lane_vcs[WEFT_MAX_VCS]; /* the mask of each lane's VCs */
    uint32_t held_nodes;             /* channels * lane_count */
    uint32_t *passing;               /* the channel of each later node */
    size_t passing_capacity;
    uint64_t states;
    bool interrupted;
} Dependencies;

/* Walks all that the routing allows, unless it finds a dead end, which stays in `walk`. Free the
   result whether or not this succeeds. */
weft_status dependencies_find(const ProofSubject *subject, Walk *walk, const weft_monitor *monitor,
                              Dependencies *found, weft_error *error);
void dependencies_free(Dependencies *found);

/* Under cut-through a blocked packet lies in one buffer, so it has no indirect dependencies. */
static inline bool has_indirect_dependencies(const ProofSubject *subject)
{
    return subject->routing->adaptive_sets && !subject->cut_through;
}

#endif
