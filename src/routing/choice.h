/* What several routings choose by, and declare, in the same way. */
#ifndef WEFT_ROUTING_CHOICE_H
#define WEFT_ROUTING_CHOICE_H

#include <weft/routing.h>

/* A `choose`: the hop whose port has the fewest credits in use, at random among equals. */
unsigned choose_least_occupied(const weft_routing *routing, weft_router *router,
                               const weft_packet *packet, const weft_hop *hops, unsigned count);

/* A `create` for a routing that needs one VC and one phase and picks its hops at random. */
weft_status create_oblivious(weft_routing *routing, const weft_arguments *arguments,
                             weft_error *error);

/* A `vc_mask` for a routing whose last set is its one adaptive set: each escape set has one VC, and
   the adaptive set has the rest. */
uint32_t escape_vc_mask(const weft_routing *routing, unsigned set, unsigned vcs);

#endif
