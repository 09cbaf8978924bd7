/* The commands of weft-mpi, and the transport that they share. */
#ifndef WEFT_CLI_MPI_COMMANDS_H
#define WEFT_CLI_MPI_COMMANDS_H

#include "command.h"

#include <weft/cluster.h>

extern const Command cluster_run_command, cluster_sweep_command, exec_command;

/* MPI_COMM_WORLD. Every rank calls this together. */
weft_cluster world_cluster(void);

#endif
