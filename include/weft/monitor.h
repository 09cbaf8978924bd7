/* How a caller follows, and may stop, a long computation. */
#ifndef WEFT_MONITOR_H
#define WEFT_MONITOR_H

#include <weft/status.h>

typedef struct weft_progress {
    const char *activity; /* such as "warming up" or "measuring" */
    double done, total;   /* in `unit`; total is 0 while it is unknown */
    const char *unit;     /* such as "cycles" or "points" */
} weft_progress;

/* Any member may be NULL, and so may a pointer to the whole. Calls never overlap. */
typedef struct weft_monitor {
    /* Returning false stops the work, which then reports what it has, marked as interrupted. */
    bool (*progress)(void *user, const weft_progress *progress);
    void (*warn)(void *user, const char *message);
    void *user;
} weft_monitor;

#endif
