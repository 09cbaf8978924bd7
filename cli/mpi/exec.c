/* Moves real bytes by a schedule, a rank a node, and compares them with MPI's own collective. */
#include "commands.h"

#include <math.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>
#include <weft/schedule.h>

enum { MOST_BUFFER_BYTES = 1 << 30 };

/* One rank's part. Buffers hold a chunk for each rank in an all-to-all, and one in a broadcast. */
typedef struct Execution {
    bool broadcast;
    int rank, ranks, root, bytes;
    weft_operation *operations;
    size_t count;
    size_t buffer_bytes;
    unsigned char *own;               /* what this rank starts with */
    unsigned char *result, *expected; /* by the schedule, and by MPI */
    unsigned char *passing;           /* a chunk for each receive that is no part of the result */
    unsigned char **places;           /* of each operation's chunk */
    MPI_Request *requests;
} Execution;

static bool completes_result(const Execution *run, const weft_operation *receive)
{
    return run->broadcast ? receive->source == WEFT_NO_OPERATION && run->rank != run->root
                          : receive->chunk.destination == (uint32_t)run->rank;
}

static unsigned char *chunk_in(const Execution *run, unsigned char *buffer, uint32_t node)
{
    return run->broadcast ? buffer : buffer + (size_t)node * (size_t)run->bytes;
}

static void place_chunks(Execution *run)
{
    unsigned char *unused = run->passing;
    for (size_t i = 0; i < run->count; i++) {
        const weft_operation *operation = &run->operations[i];
        if (operation->sends) {
            run->places[i] = operation->source == WEFT_NO_OPERATION
                                 ? chunk_in(run, run->own, operation->chunk.destination)
                                 : run->places[operation->source];
        } else if (completes_result(run, operation)) {
            run->places[i] = chunk_in(run, run->result, operation->chunk.origin);
        } else {
            run->places[i] = unused;
            unused += run->bytes;
        }
    }
}

static weft_status allocate_buffers(Execution *run, int64_t bytes, weft_error *error)
{
    size_t chunks = run->broadcast ? 1 : (size_t)run->ranks, passing = 0;
    for (size_t i = 0; i < run->count; i++)
        passing += !run->operations[i].sends && !completes_result(run, &run->operations[i]);
    size_t most = MOST_BUFFER_BYTES / (3 * chunks + passing);
    if ((uint64_t)bytes > most)
        return weft_fail(error, WEFT_BAD_INPUT,
                         "--message-size: give at most %zu bytes, since a rank's buffers are "
                         "limited to 1 GiB",
                         most);
    run->bytes = (int)bytes;
    run->buffer_bytes = chunks * (size_t)bytes;
    run->own = malloc((3 * chunks + passing) * (size_t)bytes + 1);
    run->places = calloc(run->count + 1, sizeof(unsigned char *));
    run->requests = calloc(run->count + 1, sizeof(MPI_Request));
    if (!run->own || !run->places || !run->requests)
        return weft_fail(error, WEFT_NO_MEMORY, "out of memory");
    run->result = run->own + run->buffer_bytes;
    run->expected = run->result + run->buffer_bytes;
    run->passing = run->expected + run->buffer_bytes;
    place_chunks(run);
    return WEFT_OK;
}

/* Other bytes for each rank and round, so that no stale or stray chunk can pass. */
static void fill_buffers(Execution *run, uint32_t round)
{
    uint64_t state = (uint64_t)run->rank << 32 | round;
    for (size_t i = 0; i < 3 * run->buffer_bytes; i++) {
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        run->own[i] = (unsigned char)(state >> 56);
    }
    if (!run->broadcast || run->rank == run->root)
        memcpy(chunk_in(run, run->result, (uint32_t)run->rank),
               chunk_in(run, run->own, (uint32_t)run->rank), (size_t)run->bytes);
    if (run->broadcast && run->rank == run->root)
        memcpy(run->expected, run->own, (size_t)run->bytes);
}

/* A rank waits for its own transfers of each step, and for no other rank. */
static void run_schedule(Execution *run)
{
    int pending = 0;
    for (size_t i = 0; i < run->count; i++) {
        const weft_operation *operation = &run->operations[i];
        MPI_Request *request = &run->requests[pending++];
        int peer = (int)operation->peer;
        if (operation->sends)
            MPI_Isend(run->places[i], run->bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, request);
        else
            MPI_Irecv(run->places[i], run->bytes, MPI_BYTE, peer, 0, MPI_COMM_WORLD, request);
        if (i + 1 == run->count || operation[1].step != operation->step) {
            MPI_Waitall(pending, run->requests, MPI_STATUSES_IGNORE);
            pending = 0;
        }
    }
}

static void run_collective(Execution *run)
{
    if (run->broadcast)
        MPI_Bcast(run->expected, run->bytes, MPI_BYTE, run->root, MPI_COMM_WORLD);
    else
        MPI_Alltoall(run->own, run->bytes, MPI_BYTE, run->expected, run->bytes, MPI_BYTE,
                     MPI_COMM_WORLD);
}

/* The seconds that the slowest rank takes. */
static double time_all_ranks(void (*work)(Execution *), Execution *run)
{
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    work(run);
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static int compare_with_mpi(Execution *run, uint32_t steps, uint32_t repeats)
{
    double by_schedule = INFINITY, by_mpi = INFINITY;
    int wrong = 0;
    for (uint32_t round = 0; round < repeats; round++) {
        fill_buffers(run, round);
        by_schedule = fmin(by_schedule, time_all_ranks(run_schedule, run));
        by_mpi = fmin(by_mpi, time_all_ranks(run_collective, run));
        wrong |= memcmp(run->result, run->expected, run->buffer_bytes) != 0;
    }
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    const char *reference = run->broadcast ? "MPI_Bcast" : "MPI_Alltoall";
    printf("%s on %d ranks in %u steps, %d bytes a chunk; the fastest of %u runs\n",
           run->broadcast ? "broadcast" : "all-to-all", run->ranks, steps, run->bytes, repeats);
    printf("  %-13s %.1f us\n  %-13s %.1f us\n", "schedule", by_schedule * 1e6, reference,
           by_mpi * 1e6);
    if (wrong)
        printf("wrong: the bytes on %d ranks differ from those of %s\n", wrong, reference);
    else
        printf("ok: the bytes on all %d ranks match those of %s\n", run->ranks, reference);
    return wrong ? EXIT_VERDICT : EXIT_ANSWER;
}

static int execute(Invocation *invocation, const weft_schedule *schedule, Execution *run)
{
    const weft_options *options = invocation->options;
    weft_error *error = &invocation->error;
    run->broadcast = weft_schedule_collective(schedule) == WEFT_BROADCAST;
    run->root = (int)weft_schedule_root(schedule);
    bool ready =
        weft_schedule_program(schedule, (uint32_t)run->rank, &run->operations, &run->count,
                              error) == WEFT_OK &&
        allocate_buffers(run, weft_options_integer(options, "message-size"), error) == WEFT_OK;
    int status = ready ? compare_with_mpi(run, weft_schedule_steps(schedule),
                                          (uint32_t)weft_options_integer(options, "repeats"))
                       : report_failure(invocation);
    weft_operations_destroy(run->operations);
    free(run->own);
    free((void *)run->places);
    free((void *)run->requests);
    return status;
}

/* An invalid schedule could send what is not there, so it is never run. */
static int require_valid(Invocation *invocation, const weft_schedule *schedule)
{
    weft_result *result;
    if (weft_schedule_verify(schedule, invocation->options, &result, &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    if (strcmp(weft_result_text(result, "verdict"), "valid") != 0)
        return emit_result(invocation, result, EXIT_VERDICT);
    weft_result_destroy(result);
    return EXIT_ANSWER;
}

static int run_exec(Invocation *invocation)
{
    weft_schedule *schedule;
    Execution run = {0};
    MPI_Comm_rank(MPI_COMM_WORLD, &run.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &run.ranks);
    if (invocation->operand_count != 1 || strcmp(invocation->operands[0], "-") == 0)
        return report_usage("give one schedule file that every rank can read");
    if (weft_schedule_load(invocation->operands[0], &schedule, &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    uint32_t nodes = weft_schedule_nodes(schedule);
    int status = nodes == (uint32_t)run.ranks
                     ? require_valid(invocation, schedule)
                     : report_usage("%s needs %u ranks, one for each node, but the job has %d; "
                                    "start it with `mpirun -n %u`",
                                    invocation->operands[0], nodes, run.ranks, nodes);
    if (status == EXIT_ANSWER)
        status = execute(invocation, schedule, &run);
    weft_schedule_destroy(schedule);
    return status;
}

const Command exec_command = {
    .name = "exec",
    .operands = "SCHEDULE",
    .summary = "move real bytes by a schedule, and compare them and the time with MPI's own",
    .example = "broadcast.json --message-size 65536",
    .options = WEFT_FOR_EXEC,
    .run = run_exec,
};
