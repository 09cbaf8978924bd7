/* Failed links and routers, on any topology. */
#ifndef WEFT_TOPOLOGY_FAULTS_H
#define WEFT_TOPOLOGY_FAULTS_H

#include <weft/options.h>
#include <weft/topology.h>

/* Replaces `*topology` by one of the family "faulty" that lacks what --faults names, and writes
   that option's canonical value back. Routers and ports keep their numbers. A failed router's
   endpoints are removed and the others numbered again, in order; the network then has no grid,
   tree or groups. The caller destroys `*topology`, also after a failure. */
weft_status faults_apply(weft_options *options, weft_topology **topology, weft_error *error);

#endif
