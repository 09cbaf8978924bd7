/* When flits went on a port's wire, kept so that those of any recent span are counted at once. */
#ifndef WEFT_ROUTING_HIGH_RADIX_WIRE_LOG_H
#define WEFT_ROUTING_HIGH_RADIX_WIRE_LOG_H

#include <stdint.h>

enum { WIRE_WORD_CYCLES = 32 };

typedef struct WireWord {
    uint32_t busy;   /* a bit a cycle */
    uint32_t before; /* flits sent before the first of them */
} WireWord;

/* The latest unbroken run of flits, which may reach far into the future, and a ring of words for
   the time before it. All zero is an empty log. Counts wrap; their differences stay exact. */
typedef struct WireLog {
    uint64_t run_start, run_end;
    uint32_t before_run;
    uint32_t round_trip; /* twice the link's latency */
    WireWord words[];    /* a power of two of them: `word_mask` is one less */
} WireLog;

/* Portable builds have no instruction for this, and the compiler's fallback is a library call. */
static inline uint32_t count_ones(uint32_t bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

/* The bits of the word that starts in cycle `start` which stand for cycles before `cycle`. */
static inline uint32_t bits_before(uint64_t cycle, uint64_t start)
{
    if (cycle <= start)
        return 0;
    return cycle - start >= WIRE_WORD_CYCLES ? UINT32_MAX : (UINT32_C(1) << (cycle - start)) - 1;
}

static inline uint32_t flits_before(const WireLog *log, uint32_t word_mask, uint64_t cycle)
{
    if (cycle >= log->run_start)
        return log->before_run +
               (uint32_t)((cycle < log->run_end ? cycle : log->run_end) - log->run_start);
    const WireWord *word = &log->words[cycle / WIRE_WORD_CYCLES & word_mask];
    return word->before + count_ones(word->busy & ((UINT32_C(1) << cycle % WIRE_WORD_CYCLES) - 1));
}

/* Departures must come in order. */
static inline void wire_log_add(WireLog *log, uint32_t word_mask, uint64_t departure)
{
    if (departure <= log->run_end) {
        log->run_end++;
        return;
    }
    uint64_t first = log->run_start / WIRE_WORD_CYCLES, last = departure / WIRE_WORD_CYCLES;
    for (uint64_t at = last - first > word_mask ? last - word_mask : first; at <= last; at++) {
        WireWord *word = &log->words[at & word_mask];
        uint64_t start = at * WIRE_WORD_CYCLES;
        if (start >= log->run_start)
            *word = (WireWord){0, flits_before(log, word_mask, start)};
        word->busy |= bits_before(log->run_end, start) & ~bits_before(log->run_start, start);
    }
    log->before_run += (uint32_t)(log->run_end - log->run_start);
    log->run_start = departure;
    log->run_end = departure + 1;
}

/* The flits that went on the wire in the round trip before `cycle`. */
static inline uint32_t flits_in_flight(const WireLog *log, uint32_t word_mask, uint64_t cycle)
{
    uint64_t since = cycle > log->round_trip ? cycle - log->round_trip : 0;
    return flits_before(log, word_mask, cycle) - flits_before(log, word_mask, since);
}

#endif
