/* Counts a search's work, reports it as progress, and says when to stop. */
#ifndef WEFT_SCHEDULE_BROADCAST_PATIENCE_H
#define WEFT_SCHEDULE_BROADCAST_PATIENCE_H

#include <weft/monitor.h>

/* Work is counted in links searched and not in time, so that a schedule is the same anywhere. */
typedef struct Patience {
    const weft_monitor *monitor;
    bool optional; /* the search can only save hops, so it ends once it has grown long */
    uint64_t searched;
    bool interrupted, ended; /* by the monitor; and for either reason */
} Patience;

void patience_spend(Patience *patience, uint64_t links);

#endif
