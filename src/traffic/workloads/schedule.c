/* A collective schedule as messages. A node starts a step's sends once all that it sent and
 * received in earlier steps has arrived, which includes the chunks that it must pass on. */
#include "formats/schedule.h"
#include "traffic/workloads/collective.h"

/* A node's transfers, in and out, in step order: a stretch of `involved`. */
typedef struct Node {
    size_t unfinished, unsent, end;
} Node;

typedef struct Playback {
    TransferList list;
    uint64_t flits;
    bool barrier;
    Node *nodes; /* with barriers, only one, which takes part in everything */
    uint32_t *involved;
    bool *arrived;
} Playback;

static const weft_parameter parameters[] = {
    {"file", WEFT_PATH, .help = "JSON from `weft schedule`", .positional = true, .required = true},
    {"bytes", WEFT_TEXT, "1024", .help = "of each chunk, such as 64KiB"},
    {"barrier", WEFT_FLAG, "0", .help = "no step starts until the one before has ended everywhere"},
    {0},
};

static uint32_t sender_of(const Playback *playback, size_t transfer)
{
    return transfer_sender(&playback->list, &playback->list.transfers[transfer]);
}

static uint32_t receiver_of(const Playback *playback, size_t transfer)
{
    return transfer_receiver(&playback->list, &playback->list.transfers[transfer]);
}

/* Counts a transfer at its nodes, or once they have their stretches, lists it there. */
static void involve(Playback *playback, uint32_t transfer, bool listing)
{
    uint32_t ends[] = {playback->barrier ? 0 : sender_of(playback, transfer),
                       receiver_of(playback, transfer)};
    for (int i = 0; i < (playback->barrier ? 1 : 2); i++) {
        size_t place = playback->nodes[ends[i]].end++;
        if (listing)
            playback->involved[place] = transfer;
    }
}

static weft_status index_transfers(Playback *playback, uint32_t nodes, const char *path,
                                   weft_error *error)
{
    size_t count = playback->list.count;
    playback->nodes = calloc(nodes, sizeof *playback->nodes);
    playback->involved = calloc(2 * count + 1, sizeof *playback->involved);
    playback->arrived = calloc(count + 1, sizeof *playback->arrived);
    if (!playback->nodes || !playback->involved || !playback->arrived)
        return NO_MEMORY(error);
    for (uint32_t i = 0; i < count; i++) {
        if (sender_of(playback, i) == receiver_of(playback, i))
            return BAD_INPUT(error, "%s: node %u sends to itself; check it with `weft verify`",
                             path, sender_of(playback, i));
        involve(playback, i, false);
    }
    for (size_t node = 0, start = 0; node < nodes; node++) {
        size_t length = playback->nodes[node].end;
        playback->nodes[node] = (Node){start, start, start};
        start += length;
    }
    for (uint32_t i = 0; i < count; i++)
        involve(playback, i, true);
    return WEFT_OK;
}

static weft_status create(Workload *workload, const weft_arguments *arguments, weft_error *error)
{
    Playback *playback = workload->data = calloc(1, sizeof *playback);
    if (!playback)
        return NO_MEMORY(error);
    const char *path = weft_argument_text(arguments, "file");
    uint64_t bytes;
    ScheduleHeader header;
    TRY(collective_bytes(workload, arguments, &bytes, error));
    TRY(schedule_read(path, &header, &playback->list, error));
    playback->flits = units_flits(&workload->units, bytes);
    playback->barrier = weft_argument_integer(arguments, "barrier");
    workload->ranks = header.network.nodes;
    return index_transfers(playback, workload->ranks, path, error);
}

static void destroy(void *data)
{
    Playback *playback = data;
    transfers_free(&playback->list);
    free(playback->nodes);
    free(playback->involved);
    free(playback->arrived);
    free(playback);
}

static weft_status go_on(Workload *workload, uint32_t rank, weft_error *error)
{
    Playback *playback = workload->data;
    const ScheduleTransfer *transfers = playback->list.transfers;
    Node *node = &playback->nodes[playback->barrier ? 0 : rank];
    while (node->unfinished < node->end && playback->arrived[playback->involved[node->unfinished]])
        node->unfinished++;
    for (; node->unfinished < node->end && node->unsent < node->end; node->unsent++) {
        uint32_t next = playback->involved[node->unsent], sender = sender_of(playback, next);
        if (transfers[next].step > transfers[playback->involved[node->unfinished]].step)
            break;
        if (playback->barrier || sender == rank)
            TRY(workload->send(
                workload,
                (Message){sender, receiver_of(playback, next), playback->flits, .tag = next},
                error));
    }
    return WEFT_OK;
}

static weft_status act(Workload *workload, weft_error *error)
{
    for (uint32_t rank = 0; workload->now == 0 && rank < workload->ranks; rank++)
        TRY(go_on(workload, rank, error));
    return WEFT_OK;
}

static weft_status delivered(Workload *workload, const Message *message, weft_error *error)
{
    Playback *playback = workload->data;
    playback->arrived[message->tag] = true;
    TRY(go_on(workload, message->source, error));
    return go_on(workload, message->destination, error);
}

const WorkloadDescriptor schedule_workload = {
    WORKLOAD("schedule", "a broadcast or all-to-all schedule, as dependent messages", parameters),
    .create = create,
    .destroy = destroy,
    .act = act,
    .delivered = delivered,
};
