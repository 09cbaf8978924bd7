/* The built-in workloads. */
#include "traffic/workload.h"

extern const WorkloadDescriptor trace_workload, goal_workload, netrace_workload, schedule_workload,
    allreduce_workload, alltoall_workload, incast_workload;

const weft_descriptor *const builtin_workloads[] = {
    &trace_workload.about,     &goal_workload.about,
    &netrace_workload.about,   &schedule_workload.about,
    &allreduce_workload.about, &alltoall_workload.about,
    &incast_workload.about,    NULL,
};
