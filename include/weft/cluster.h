/* What a run needs of a group of processes. weft-mpi supplies it from MPI, so that the library
   itself needs none. Every process makes the same calls in the same order, from the thread that
   called the library. A failure of the transport must end the job. */
#ifndef WEFT_CLUSTER_H
#define WEFT_CLUSTER_H

#include <weft/status.h>

typedef enum weft_reduction { WEFT_SUM, WEFT_LEAST, WEFT_MOST } weft_reduction;

typedef struct weft_cluster {
    uint32_t rank, size;
    uint32_t ranks_here; /* how many share this machine's cores and memory */

    /* Replaces each value, in every process, by its reduction over all of them. */
    void (*reduce)(void *user, uint64_t *values, size_t count, weft_reduction reduction);

    /* Sends sent_sizes[r] bytes from sent + r * stride to each other rank r, and receives what r
       sent here at received + r * stride, its size in received_sizes[r]. */
    void (*exchange)(void *user, const char *sent, const size_t *sent_sizes, char *received,
                     size_t *received_sizes, size_t stride);
    void *user;
} weft_cluster;

#endif
