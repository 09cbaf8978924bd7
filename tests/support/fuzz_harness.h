/* A harness for each parser, shared by the fuzzer and by the test that replays its seeds. Each
   feeds one file to the library, uses what was read, and aborts if a promise is broken. */
#ifndef WEFT_TESTS_FUZZ_HARNESS_H
#define WEFT_TESTS_FUZZ_HARNESS_H

#include <stdio.h>
#include <weft/context.h>

typedef struct FuzzInput {
    const weft_context *context;
    const char *path;
    size_t size; /* also picks among a reader's modes */
    FILE *sink;  /* for whatever is written */
} FuzzInput;

typedef struct FuzzHarness {
    const char *name; /* that of its folder of seeds */
    bool (*accepts)(const FuzzInput *input);
} FuzzHarness;

/* Ends with a NULL name. */
extern const FuzzHarness fuzz_harnesses[];

#endif
