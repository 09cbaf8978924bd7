#include "command.h"

#include <string.h>
#include <strings.h>
#include <weft/schedule.h>

typedef struct Request {
    const weft_schedule *schedule;
    const weft_options *options;
} Request;

/* "goal", "svg", or something else if --format decides. */
static const char *export_name(const weft_options *options)
{
    const char *path = weft_options_text(options, "output");
    const char *extension = path ? strrchr(path, '.') : NULL;
    if (weft_options_count(options, "export") > 0)
        return weft_options_text(options, "export");
    return extension && weft_options_count(options, "format") == 0 ? extension + 1 : "";
}

static weft_status write_schedule(const void *subject, weft_format format, FILE *stream,
                                  weft_error *error)
{
    static const weft_schedule_format plain_formats[] = {[WEFT_FORMAT_TEXT] = WEFT_SCHEDULE_TEXT,
                                                         [WEFT_FORMAT_JSON] = WEFT_SCHEDULE_JSON,
                                                         [WEFT_FORMAT_CSV] = WEFT_SCHEDULE_CSV};
    const Request *request = subject;
    weft_schedule_format chosen = plain_formats[format];
    if (strcasecmp(export_name(request->options), "goal") == 0)
        chosen = WEFT_SCHEDULE_GOAL;
    else if (strcasecmp(export_name(request->options), "svg") == 0)
        chosen = WEFT_SCHEDULE_SVG;
    return weft_schedule_write(request->schedule, request->options, chosen, stream, error);
}

static int run(Invocation *invocation)
{
    const weft_options *options = invocation->options;
    const char *name = invocation->operand_count == 1 ? invocation->operands[0] : "";
    bool broadcast = strcasecmp(name, "broadcast") == 0;
    if (!broadcast && strcasecmp(name, "alltoall") != 0 && strcasecmp(name, "all-to-all") != 0)
        return report_usage("name one collective: `weft schedule broadcast` or `weft schedule "
                            "alltoall`, with --topology");
    if (weft_options_count(options, "export") > 0 && weft_options_count(options, "format") > 0)
        return report_usage("give --export or --format, not both");
    if (strcasecmp(export_name(options), "png") == 0 ||
        strcasecmp(export_name(options), "pdf") == 0)
        return report_usage("a schedule is drawn as SVG; end the file's name with .svg");
    weft_schedule *schedule;
    if (weft_schedule_create(broadcast ? WEFT_BROADCAST : WEFT_ALLTOALL, options,
                             &invocation->monitor, &schedule, &invocation->error) != WEFT_OK)
        return report_failure(invocation);
    int status = emit(invocation, write_schedule, &(Request){schedule, options});
    weft_schedule_destroy(schedule);
    return status == EXIT_ANSWER && terminal_interrupted() ? EXIT_INTERRUPTED : status;
}

const Command schedule_command = {
    .name = "schedule",
    .operands = "broadcast|alltoall",
    .summary = "build a collective's schedule for a torus or a hypercube",
    .example = "broadcast --topology torus:7x10 --ports 4 -o broadcast.json",
    .options = WEFT_FOR_SCHEDULE,
    .run = run,
};
