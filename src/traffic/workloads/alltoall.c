/* Rank r sends to r+1, r+2 and so on round. Messages are made as earlier ones leave, so memory does
 * not grow with the square of the ranks. */
#include "traffic/workloads/collective.h"

enum { MOST_AT_SOURCE = 2 }; /* one leaves while the next waits, so the link never idles */

typedef struct Progress {
    uint32_t sent, departed, delivered;
} Progress;

typedef struct Exchange {
    uint64_t flits;
    uint32_t window;
    Progress ranks[];
} Exchange;

static const weft_parameter parameters[] = {
    BYTES_PARAMETER("from each rank to each other one, such as 4KiB"),
    RANKS_PARAMETER,
    {"window", WEFT_INTEGER, NULL, 1, WEFT_MAX_ENDPOINTS,
     .help = "the most messages that a rank has under way (no limit)"},
    {0},
};

static weft_status create(Workload *workload, const weft_arguments *arguments, weft_error *error)
{
    uint64_t bytes;
    TRY(collective_bytes(workload, arguments, &bytes, error));
    workload->ranks = workload_ranks(workload, arguments);
    Exchange *exchange = workload->data =
        calloc(1, sizeof *exchange + workload->ranks * sizeof(Progress));
    if (!exchange)
        return NO_MEMORY(error);
    exchange->flits = units_flits(&workload->units, bytes);
    exchange->window = (uint32_t)weft_argument_integer(arguments, "window");
    return WEFT_OK;
}

static weft_status send_more(Workload *workload, uint32_t rank, weft_error *error)
{
    Exchange *exchange = workload->data;
    Progress *progress = &exchange->ranks[rank];
    while (progress->sent + 1 < workload->ranks &&
           progress->sent - progress->departed < MOST_AT_SOURCE &&
           (!exchange->window || progress->sent - progress->delivered < exchange->window)) {
        uint32_t peer = (rank + ++progress->sent) % workload->ranks;
        TRY(workload->send(workload, (Message){rank, peer, exchange->flits, .tell_departure = true},
                           error));
    }
    return WEFT_OK;
}

static weft_status act(Workload *workload, weft_error *error)
{
    for (uint32_t rank = 0; workload->now == 0 && rank < workload->ranks; rank++)
        TRY(send_more(workload, rank, error));
    return WEFT_OK;
}

static weft_status departed(Workload *workload, const Message *message, weft_error *error)
{
    Exchange *exchange = workload->data;
    exchange->ranks[message->source].departed++;
    return send_more(workload, message->source, error);
}

static weft_status delivered(Workload *workload, const Message *message, weft_error *error)
{
    Exchange *exchange = workload->data;
    exchange->ranks[message->source].delivered++;
    return send_more(workload, message->source, error);
}

const WorkloadDescriptor alltoall_workload = {
    WORKLOAD("alltoall", "each rank sends a message to each other one", parameters),
    .create = create,
    .act = act,
    .departed = departed,
    .delivered = delivered,
};
