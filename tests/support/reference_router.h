/* The pipelined router of docs/engine.md, written as plainly and slowly as possible: every flit
   is an object, every router is visited in every cycle, and allocators work on full matrices.
   It shares no logic with the engine, which must deliver the same packets in the same cycles. */
#ifndef WEFT_TESTS_REFERENCE_ROUTER_H
#define WEFT_TESTS_REFERENCE_ROUTER_H

#include "sim/sim.h"

/* Simulates one open-loop class up to cycle `cycles`, with a routing that needs no view of its
   router. Fails the test if a flit is out of order or overflows a buffer. The caller frees the
   list, which is in order of cycle and destination. */
SimDelivery *reference_run(const SimConfig *config, uint64_t cycles, size_t *count);

#endif
