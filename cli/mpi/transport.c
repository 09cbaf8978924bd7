/* The library's cluster interface over standard MPI, whose errors end the job. */
#include "commands.h"

#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>

enum { EXCHANGE_TAG = 1, MESSAGE_TAG = 2 };

static void *allocate_or_abort(size_t bytes)
{
    void *memory = malloc(bytes + 1);
    if (memory)
        return memory;
    report_usage("out of memory");
    fflush(stderr);
    MPI_Abort(MPI_COMM_WORLD, EXIT_SYSTEM);
    exit(EXIT_SYSTEM);
}

static void reduce(void *user, uint64_t *values, size_t count, weft_reduction reduction)
{
    enum { PIECE = 1 << 16 }; /* MPI copies what it reduces, and counts in int */
    (void)user;
    MPI_Op operation = reduction == WEFT_LEAST ? MPI_MIN : MPI_MAX;
    /* Some MPIs compare unsigned values as signed ones, so compare them shifted. */
    uint64_t shift = reduction == WEFT_SUM ? 0 : UINT64_C(1) << 63;
    for (size_t i = 0; shift && i < count; i++)
        values[i] ^= shift;
    for (size_t done = 0; done < count; done += PIECE)
        MPI_Allreduce(
            MPI_IN_PLACE, values + done, count - done < PIECE ? (int)(count - done) : PIECE,
            shift ? MPI_INT64_T : MPI_UINT64_T, shift ? operation : MPI_SUM, MPI_COMM_WORLD);
    for (size_t i = 0; shift && i < count; i++)
        values[i] ^= shift;
}

static void exchange(void *user, const char *sent, const size_t *sent_sizes, char *received,
                     size_t *received_sizes, size_t stride)
{
    (void)user;
    int own, ranks;
    MPI_Comm_rank(MPI_COMM_WORLD, &own);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Request *requests = allocate_or_abort(2 * (size_t)ranks * sizeof(MPI_Request));
    MPI_Status *statuses = allocate_or_abort(2 * (size_t)ranks * sizeof *statuses);
    for (int rank = 0; rank < ranks; rank++)
        MPI_Irecv(received + (size_t)rank * stride, (int)stride, MPI_BYTE,
                  rank == own ? MPI_PROC_NULL : rank, EXCHANGE_TAG, MPI_COMM_WORLD,
                  &requests[rank]);
    for (int rank = 0; rank < ranks; rank++)
        MPI_Isend(sent + (size_t)rank * stride, (int)sent_sizes[rank], MPI_BYTE,
                  rank == own ? MPI_PROC_NULL : rank, EXCHANGE_TAG, MPI_COMM_WORLD,
                  &requests[ranks + rank]);
    MPI_Waitall(2 * ranks, requests, statuses);
    for (int rank = 0, size; rank < ranks; rank++) {
        MPI_Get_count(&statuses[rank], MPI_BYTE, &size);
        received_sizes[rank] = (size_t)size;
    }
    free((void *)requests);
    free(statuses);
}

static void send_message(void *user, uint32_t to, const char *bytes, size_t size)
{
    (void)user;
    MPI_Send(bytes, size < INT_MAX ? (int)size : 0, MPI_BYTE, (int)to, MESSAGE_TAG, MPI_COMM_WORLD);
}

/* MPI's own wait would keep a core busy that a rank with work could use. */
static char *receive_message(void *user, bool wait, uint32_t *from, size_t *size)
{
    static const struct timespec pause = {.tv_nsec = 200000};
    (void)user;
    int found, bytes;
    MPI_Status status;
    while (MPI_Iprobe(MPI_ANY_SOURCE, MESSAGE_TAG, MPI_COMM_WORLD, &found, &status), !found) {
        if (!wait)
            return NULL;
        nanosleep(&pause, NULL);
    }
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    char *message = allocate_or_abort((size_t)bytes);
    MPI_Recv(message, bytes, MPI_BYTE, status.MPI_SOURCE, MESSAGE_TAG, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    *from = (uint32_t)status.MPI_SOURCE;
    *size = (size_t)bytes;
    return message;
}

weft_cluster world_cluster(void)
{
    int rank, ranks, ranks_here;
    MPI_Comm machine;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    MPI_Comm_size(machine, &ranks_here);
    MPI_Comm_free(&machine);
    return (weft_cluster){(uint32_t)rank, (uint32_t)ranks, (uint32_t)ranks_here, reduce,
                          exchange,       send_message,    receive_message,      NULL};
}
