#include "formats/netrace.h"

#include "core/error.h"

#include <inttypes.h>

/* Where the fields lie. All are little-endian. */
enum {
    MAGIC_AT = 0,
    VERSION_AT = 4,
    NODES_AT = 38,
    PACKETS_AT = 48,
    NOTES_AT = 56,
    REGIONS_AT = 60,
    HEADER_SIZE = 72
};
enum {
    CYCLE_AT = 0,
    ID_AT = 8,
    TYPE_AT = 16,
    SOURCE_AT = 17,
    DESTINATION_AT = 18,
    WAITERS_AT = 20,
    PACKET_SIZE = 21
};
enum {
    MAGIC = 0x484A5455,
    FLOAT_ONE = 0x3F800000,
    LONGEST_NOTES = 8192,
    MOST_REGIONS = 100,
    REGION_SIZE = 24
};
enum { DATA = 72, CONTROL = 8 };

static const uint8_t bytes_of_type[UINT8_MAX + 1] = {
    [2] = DATA,     [3] = DATA,     [4] = DATA,     [6] = DATA,     [16] = DATA,
    [30] = DATA,    [1] = CONTROL,  [5] = CONTROL,  [13] = CONTROL, [14] = CONTROL,
    [15] = CONTROL, [25] = CONTROL, [27] = CONTROL, [28] = CONTROL, [29] = CONTROL,
};

static uint32_t four_bytes(const uint8_t *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint64_t eight_bytes(const uint8_t *bytes)
{
    return four_bytes(bytes) | (uint64_t)four_bytes(bytes + 4) << 32;
}

weft_status netrace_open(const char *path, Netrace *trace, weft_error *error)
{
    uint8_t header[HEADER_SIZE], skipped[LONGEST_NOTES + MOST_REGIONS * REGION_SIZE];
    size_t got;
    *trace = (Netrace){0};
    TRY(input_open(path, &trace->input, error));
    TRY(input_read(trace->input, header, sizeof header, &got, error));
    if (got < sizeof header || four_bytes(header + MAGIC_AT) != MAGIC)
        return BAD_INPUT(error, "%s is not a netrace file; for a text trace use trace:PATH", path);
    if (four_bytes(header + VERSION_AT) != FLOAT_ONE)
        return BAD_INPUT(error, "%s is not of netrace version 1.0, the only one known", path);
    trace->nodes = header[NODES_AT];
    trace->packets = eight_bytes(header + PACKETS_AT);
    size_t notes = four_bytes(header + NOTES_AT), regions = four_bytes(header + REGIONS_AT);
    if (trace->nodes == 0 || notes > LONGEST_NOTES || regions > MOST_REGIONS)
        return BAD_INPUT(error, "%s has a damaged header", path);
    TRY(input_read(trace->input, skipped, notes + regions * REGION_SIZE, &got, error));
    return got == notes + regions * REGION_SIZE
               ? WEFT_OK
               : BAD_INPUT(error, "%s is cut short in its header", path);
}

weft_status netrace_refuse(const Netrace *trace, const char *fault, weft_error *error)
{
    return BAD_INPUT(error, "%s: packet %" PRIu64 " of %" PRIu64 " %s", input_path(trace->input),
                     trace->read, trace->packets, fault);
}

weft_status netrace_next(Netrace *trace, NetracePacket *packet, bool *ended, weft_error *error)
{
    uint8_t fields[PACKET_SIZE], waiters[4 * UINT8_MAX];
    size_t got;
    TRY(input_read(trace->input, fields, sizeof fields, &got, error));
    *ended = got == 0 && trace->read >= trace->packets;
    if (*ended)
        return WEFT_OK;
    trace->read++;
    if (got < sizeof fields)
        return netrace_refuse(trace, "is missing: the file is cut short", error);
    packet->cycle = eight_bytes(fields + CYCLE_AT);
    packet->id = four_bytes(fields + ID_AT);
    packet->source = fields[SOURCE_AT];
    packet->destination = fields[DESTINATION_AT];
    packet->bytes = bytes_of_type[fields[TYPE_AT]];
    packet->waiter_count = fields[WAITERS_AT];
    if (!packet->bytes || packet->source >= trace->nodes || packet->destination >= trace->nodes)
        return netrace_refuse(trace, "has an unknown type or node", error);
    TRY(input_read(trace->input, waiters, 4 * (size_t)packet->waiter_count, &got, error));
    if (got < 4 * (size_t)packet->waiter_count)
        return netrace_refuse(trace, "is incomplete: the file is cut short", error);
    for (size_t i = 0; i < packet->waiter_count; i++)
        packet->waiters[i] = four_bytes(waiters + 4 * i);
    return WEFT_OK;
}
