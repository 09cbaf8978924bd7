#include "report/schedule/writers.h"

#include "core/error.h"
#include "formats/result.h"

#include <inttypes.h>

static const uint64_t most_transfers = UINT64_C(1) << 31;

void schedule_write_path(const weft_transfer *transfer, char separator, FILE *stream)
{
    fprintf(stream, "%u", transfer->path[0]);
    for (uint32_t i = 1; i <= transfer->hops; i++)
        fprintf(stream, "%c%u", separator, transfer->path[i]);
}

static weft_status choose_node(ScheduleOutput *output, weft_schedule_format format,
                               weft_error *error)
{
    uint64_t transfers = schedule_transfer_count(output->schedule);
    if (weft_options_count(output->options, "node") > 0)
        return format == WEFT_SCHEDULE_GOAL || format == WEFT_SCHEDULE_SVG
                   ? BAD_INPUT(error, "GOAL and SVG show every node; leave out --node")
                   : schedule_node_option(output->schedule, output->options, "node", &output->node,
                                          error);
    if (transfers > most_transfers && format != WEFT_SCHEDULE_TEXT && format != WEFT_SCHEDULE_SVG)
        return BAD_INPUT(error,
                         "the schedule is too large to write whole: it has %" PRIu64
                         " transfers and the limit is %" PRIu64
                         "; --node N gives one node's program",
                         transfers, most_transfers);
    return WEFT_OK;
}

weft_status weft_schedule_write(const weft_schedule *schedule, const weft_options *options,
                                weft_schedule_format format, FILE *stream, weft_error *error)
{
    static weft_status (*const writers[])(ScheduleOutput *, weft_error *) = {
        [WEFT_SCHEDULE_TEXT] = schedule_write_text, [WEFT_SCHEDULE_JSON] = schedule_write_json,
        [WEFT_SCHEDULE_CSV] = schedule_write_csv,   [WEFT_SCHEDULE_GOAL] = schedule_write_goal,
        [WEFT_SCHEDULE_SVG] = schedule_write_svg,
    };
    ScheduleOutput output = {schedule, options, WEFT_ALL_NODES, stream};
    if ((size_t)format >= COUNT_OF(writers))
        return BAD_INPUT(error, "%d is not a weft_schedule_format", (int)format);
    TRY(choose_node(&output, format, error));
    TRY(writers[format](&output, error));
    return stream_finish(stream, error);
}
