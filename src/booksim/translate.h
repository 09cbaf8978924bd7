/* A checked BookSim config as weft's own options. */
#ifndef WEFT_BOOKSIM_TRANSLATE_H
#define WEFT_BOOKSIM_TRANSLATE_H

#include "booksim/config.h"

#include <weft/context.h>
#include <weft/options.h>

typedef struct Translation {
    const Config *config;
    const weft_context *context;
    weft_options *options;
    uint32_t seed;
    bool batch;
} Translation;

/* To be called in this order. */
weft_status translate_network(const Translation *translation, weft_error *error);
weft_status translate_router(const Translation *translation, weft_error *error);
weft_status translate_classes(const Translation *translation, weft_error *error);

/* These write the value of --traffic and of --injection for one class. */
weft_status translate_pattern(const Translation *translation, unsigned traffic_class, FILE *spec,
                              weft_error *error);
weft_status translate_injection(const Translation *translation, unsigned traffic_class, FILE *spec,
                                weft_error *error);

/* The most packets a cycle that a class's injection process can average. */
double highest_packet_rate(const Config *config, unsigned traffic_class);

/* The packets that a node of a class creates in a cycle, not counting replies. */
double class_packet_rate(const Config *config, unsigned traffic_class);

#endif
