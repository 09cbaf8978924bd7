/* Runs and sweeps on a group of processes. The caller supplies the transport, as weft-mpi does
   from MPI, so that the library itself needs none. It is used only from the thread that called
   the library, and its failure must end the job. */
#ifndef WEFT_CLUSTER_H
#define WEFT_CLUSTER_H

#include <weft/context.h>
#include <weft/monitor.h>
#include <weft/options.h>
#include <weft/result.h>

typedef enum weft_reduction { WEFT_SUM, WEFT_LEAST, WEFT_MOST } weft_reduction;

typedef struct weft_cluster {
    uint32_t rank, size;
    uint32_t ranks_here; /* how many share this machine's cores and memory */

    /* Every process calls these two together. The first replaces each value by its
       reduction over all of them. */
    void (*reduce)(void *user, uint64_t *values, size_t count, weft_reduction reduction);

    /* Sends sent_sizes[r] bytes from sent + r * stride to each other rank r, and receives what r
       sent here at received + r * stride, its size in received_sizes[r]. */
    void (*exchange)(void *user, const char *sent, const size_t *sent_sizes, char *received,
                     size_t *received_sizes, size_t stride);

    /* Messages between two ranks, which arrive in the order sent. `receive` gives the next one
       from any rank in memory from malloc, or NULL if there is none and `wait` is false. */
    void (*send)(void *user, uint32_t to, const char *bytes, size_t size);
    char *(*receive)(void *user, bool wait, uint32_t *from, size_t *size);

    void *user;
} weft_cluster;

/* weft_run with the network spread over the processes. Each makes this call with the same
   options and gets the same result. Any one's monitor can stop them all. */
WEFT_API weft_status weft_cluster_run(const weft_context *context, const weft_options *options,
                                      const weft_cluster *cluster, const weft_monitor *monitor,
                                      weft_result **result, weft_error *error);

/* weft_sweep with each point given to the next process that comes free. Each makes this call with
   the same options. Only rank 0 uses the checkpoint and the monitor, and gets a result. */
WEFT_API weft_status weft_cluster_sweep(const weft_context *context, const weft_options *options,
                                        const weft_cluster *cluster, const char *checkpoint,
                                        const weft_monitor *monitor, weft_result **result,
                                        weft_error *error);

#endif
