/* Progress, warnings and Ctrl-C. */
#include "command.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

static volatile sig_atomic_t interrupted;
static struct {
    bool started, visible;
    double began, shown;
} line;

static void note_interrupt(int signal_number)
{
    (void)signal_number;
    interrupted = 1;
}

bool terminal_interrupted(void)
{
    return interrupted;
}

static double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void terminal_clear_progress(void)
{
    if (line.visible)
        fputs("\r\033[K", stderr);
    line.visible = false;
}

static void draw_progress(const weft_progress *progress, double elapsed)
{
    terminal_clear_progress();
    fprintf(stderr, "%s: %.0f", progress->activity, progress->done);
    if (progress->total > 0)
        fprintf(stderr, " of %.0f", progress->total);
    fprintf(stderr, " %s", progress->unit);
    if (progress->done > 0 && progress->total > progress->done)
        fprintf(stderr, ", about %.0f s left", elapsed * (progress->total / progress->done - 1));
    line.visible = true;
}

static bool show_progress(void *user, const weft_progress *progress)
{
    static const double quiet_seconds = 1, seconds_between = 0.2;
    (void)user;
    double now = seconds_now();
    if (!line.started) {
        struct sigaction action = {.sa_handler = note_interrupt,
                                   .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
        sigaction(SIGINT, &action, NULL);
        line.started = true;
        line.began = now;
    }
    if (now - line.began > quiet_seconds && now - line.shown > seconds_between) {
        line.shown = now;
        if (isatty(STDERR_FILENO))
            draw_progress(progress, now - line.began);
    }
    return !interrupted;
}

static void show_warning(void *user, const char *message)
{
    (void)user;
    terminal_clear_progress();
    fprintf(stderr, "weft: warning: %s\n", message);
}

weft_monitor terminal_monitor(void)
{
    return (weft_monitor){show_progress, show_warning, NULL};
}
