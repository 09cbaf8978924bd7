/* Tiny simulations, drawn at random from everything that a context knows. */
#ifndef WEFT_TESTS_RANDOM_CASE_H
#define WEFT_TESTS_RANDOM_CASE_H

#include <weft/context.h>

typedef enum SourceKind {
    SOURCE_OPEN_LOOP,
    SOURCE_BATCH,
    SOURCE_WORKLOAD,
    SOURCE_EMBEDDED,
    SOURCE_KINDS
} SourceKind;

typedef struct RandomCase {
    const weft_context *context;
    uint64_t seed, draws;
    SourceKind source;
    uint32_t packet_flits; /* 0 unless all packets are as long */
    uint64_t messages;     /* of a workload from a file, or else 0 */
    char words[2048];      /* for options_from; they may well be refused */
} RandomCase;

void random_case_draw(const weft_context *context, uint64_t seed, RandomCase *drawn);

/* The case's next number from `least` to `most`. */
uint32_t random_case_number(RandomCase *drawn, uint32_t least, uint32_t most);

#endif
