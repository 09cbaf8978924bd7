/* Ring all-reduce (Patarasuk and Yuan 2009). Each of N pieces goes round the ring once to be
 * reduced and once to be shared, and a rank passes a piece on when it has all of it. */
#include "traffic/workloads/collective.h"

static const weft_parameter parameters[] = {
    BYTES_PARAMETER("of the whole vector, such as 64KiB"),
    RANKS_PARAMETER,
    {0},
};

static weft_status create(Workload *workload, const weft_arguments *arguments, weft_error *error)
{
    uint64_t bytes, *piece_flits = workload->data = malloc(sizeof *piece_flits);
    if (!piece_flits)
        return NO_MEMORY(error);
    TRY(collective_bytes(workload, arguments, &bytes, error));
    workload->ranks = workload_ranks(workload, arguments);
    *piece_flits = units_flits(&workload->units, (bytes + workload->ranks - 1) / workload->ranks);
    return WEFT_OK;
}

static weft_status pass_on(Workload *workload, uint32_t rank, uint64_t step, weft_error *error)
{
    if (step == 2 * ((uint64_t)workload->ranks - 1))
        return WEFT_OK;
    const uint64_t *piece_flits = workload->data;
    uint32_t next = rank + 1 < workload->ranks ? rank + 1 : 0;
    return workload->send(workload, (Message){rank, next, *piece_flits, .tag = step}, error);
}

static weft_status act(Workload *workload, weft_error *error)
{
    for (uint32_t rank = 0; workload->now == 0 && rank < workload->ranks; rank++)
        TRY(pass_on(workload, rank, 0, error));
    return WEFT_OK;
}

static weft_status delivered(Workload *workload, const Message *message, weft_error *error)
{
    return pass_on(workload, message->destination, message->tag + 1, error);
}

const WorkloadDescriptor allreduce_workload = {
    WORKLOAD("allreduce", "ring all-reduce: 2(N-1) steps of an Nth of the vector each", parameters),
    .create = create,
    .act = act,
    .delivered = delivered,
};
