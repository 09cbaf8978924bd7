/* The figures of BookSim's closing block. */
#ifndef WEFT_BOOKSIM_FIGURES_H
#define WEFT_BOOKSIM_FIGURES_H

#include "booksim/procedure.h"

/* In the order of the block. */
typedef enum Quantity {
    PACKET_LATENCY,
    NETWORK_LATENCY,
    FLIT_LATENCY,
    FRAGMENTATION,
    INJECTED_PACKET_RATE,
    ACCEPTED_PACKET_RATE,
    INJECTED_FLIT_RATE,
    ACCEPTED_FLIT_RATE,
    QUANTITY_COUNT
} Quantity;

typedef struct QuantityName {
    const char *field, *label;
} QuantityName;

extern const QuantityName quantity_names[QUANTITY_COUNT];

typedef struct Range {
    double least, mean, most;
} Range;

typedef struct ClassFigures {
    Range ranges[QUANTITY_COUNT];
    double routers; /* on a path: what BookSim calls hops */
} ClassFigures;

/* Means over `samples` simulations. Starts as all zero. */
typedef struct Figures {
    uint64_t samples;
    ClassFigures classes[SIM_MAX_CLASSES];
    Range duration; /* of the measurement, which for a batch is its result */
} Figures;

Figures figures_measure(const Procedure *procedure, const Course *course, Sim *sim,
                        uint32_t endpoints);

/* Adds one more batch of a simulation, whose extremes are those of any batch; and one more
   simulation, whose extremes are averaged like the rest. */
void figures_add_batch(Figures *total, const Figures *batch);
void figures_add_simulation(Figures *total, const Figures *simulation);

#endif
