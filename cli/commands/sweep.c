#include "sweep.h"

#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <weft/sweep.h>

static bool holds_data(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0 && about.st_size > 0;
}

/* Not standard output, under any name, nor another device or a pipe. */
static bool can_resume(const char *path)
{
    struct stat about;
    return path && strcmp(path, "-") != 0 && strcmp(path, "/dev/stdout") != 0 &&
           (stat(path, &about) != 0 || S_ISREG(about.st_mode));
}

static bool any_deadlock(const weft_result *result)
{
    char path[80];
    for (size_t curve = 0; curve < weft_result_length(result, "curves"); curve++) {
        const char *status = "";
        for (size_t point = 0; status; point++) {
            if (strcmp(status, "deadlock") == 0)
                return true;
            snprintf(path, sizeof path, "curves.%zu.points.%zu.status", curve, point);
            status = weft_result_text(result, path);
        }
    }
    return false;
}

/* Whoever waited at a terminal sees the answer, though it goes to a file. */
static void show_on_terminal(const weft_result *result)
{
    if (!isatty(STDERR_FILENO))
        return;
    terminal_clear_progress();
    weft_result_write(result, WEFT_FORMAT_TEXT, stderr, NULL);
}

int sweep_and_emit(Invocation *invocation, Sweeper sweeper)
{
    /* Only JSON holds all that a sweep needs to resume, so other formats get it beside them. */
    char beside[PATH_MAX + sizeof ".json"];
    const char *output = weft_options_text(invocation->options, "output");
    const char *checkpoint = can_resume(output) ? output : NULL;
    if (checkpoint && output_format(invocation->options) != WEFT_FORMAT_JSON) {
        snprintf(beside, sizeof beside, "%s.json", output);
        checkpoint = beside;
        if (holds_data(output) && !holds_data(beside))
            return report_usage(
                "%s exists and is not from this sweep; remove it, or choose another "
                "--output",
                output);
    }
    weft_result *result;
    if (sweeper(invocation, checkpoint, &result) != WEFT_OK)
        return report_failure(invocation);
    if (checkpoint)
        show_on_terminal(result);
    if (!terminal_interrupted())
        return emit_result(invocation, result, any_deadlock(result) ? EXIT_VERDICT : EXIT_ANSWER);
    if (checkpoint)
        invocation->monitor.warn(invocation->monitor.user,
                                 "interrupted; the same command resumes the sweep");
    return emit_result(invocation, result, EXIT_INTERRUPTED);
}

static weft_status sweep_on_threads(Invocation *invocation, const char *checkpoint,
                                    weft_result **result)
{
    return weft_sweep(invocation->context, invocation->options, checkpoint, &invocation->monitor,
                      result, &invocation->error);
}

static int run(Invocation *invocation)
{
    return sweep_and_emit(invocation, sweep_on_threads);
}

const Command sweep_command = {
    .name = "sweep",
    .operands = "[FILE]",
    .summary = "latency-load curves and the saturation point; a repeated option gives a curve each",
    .example =
        "--topology mesh:8x8 --traffic transpose --routing dor --routing duato -o study.json",
    .options = WEFT_FOR_SWEEP,
    .reads_file = true,
    .run = run,
};
