/* Reads netrace 1.0, a packet at a time. */
#ifndef WEFT_FORMATS_NETRACE_H
#define WEFT_FORMATS_NETRACE_H

#include "formats/input.h"

typedef struct Netrace {
    Input *input; /* close it whether or not opening succeeds */
    uint32_t nodes;
    uint64_t packets, read;
} Netrace;

typedef struct NetracePacket {
    uint64_t cycle;
    uint32_t id, source, destination, bytes;
    uint32_t waiter_count, waiters[UINT8_MAX]; /* later packets that wait for this one */
} NetracePacket;

weft_status netrace_open(const char *path, Netrace *trace, weft_error *error);
weft_status netrace_next(Netrace *trace, NetracePacket *packet, bool *ended, weft_error *error);

/* Records bad input: the file, the last packet's number, and what that packet does wrong. */
weft_status netrace_refuse(const Netrace *trace, const char *fault, weft_error *error);

#endif
