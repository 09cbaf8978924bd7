/* Making a schedule, and going through its transfers. */
#include "schedule/schedule.h"

#include "core/error.h"
#include "core/options.h"
#include "schedule/exchange/exchange.h"

#include <stdlib.h>

static weft_status index_by_node(weft_schedule *schedule, weft_error *error)
{
    const TransferList *list = &schedule->list;
    uint32_t nodes = schedule->header.network.nodes;
    uint32_t *starts = schedule->node_starts = calloc(nodes + 1, sizeof *starts);
    schedule->by_node = calloc(2 * list->count + 1, sizeof *schedule->by_node);
    if (!starts || !schedule->by_node)
        return NO_MEMORY(error);
    for (size_t i = 0; i < list->count; i++) {
        uint32_t sender = transfer_sender(list, &list->transfers[i]);
        uint32_t receiver = transfer_receiver(list, &list->transfers[i]);
        starts[sender]++;
        starts[receiver] += receiver != sender;
    }
    for (uint32_t node = 0; node < nodes; node++)
        starts[node + 1] += starts[node];
    for (uint32_t i = (uint32_t)list->count; i-- > 0;) {
        uint32_t sender = transfer_sender(list, &list->transfers[i]);
        uint32_t receiver = transfer_receiver(list, &list->transfers[i]);
        schedule->by_node[--starts[sender]] = i;
        if (receiver != sender)
            schedule->by_node[--starts[receiver]] = i;
    }
    return WEFT_OK;
}

/* Completes a schedule that was filled with this status, or else destroys it. */
static weft_status finish(weft_schedule **schedule, weft_status status, weft_error *error)
{
    if (status == WEFT_OK && !(*schedule)->exchange)
        status = index_by_node(*schedule, error);
    if (status != WEFT_OK) {
        weft_schedule_destroy(*schedule);
        *schedule = NULL;
    }
    return status;
}

static weft_status read_header(const weft_options *options, ScheduleHeader *header,
                               weft_error *error)
{
    const char *topology = weft_options_text(options, "topology");
    if (!topology)
        return BAD_INPUT(error, "give --topology, such as torus:5x5 or hypercube:4");
    TRY(options_blame(options, "topology",
                      schedule_network_parse(topology, &header->network, error), error));
    header->ports = (uint32_t)weft_options_integer(options, "ports");
    if (header->ports == 0) {
        unsigned degree = lattice_of(header).degree;
        header->ports = degree > 0 ? degree : 1;
    }
    return WEFT_OK;
}

weft_status weft_schedule_create(weft_collective collective, const weft_options *options,
                                 const weft_monitor *monitor, weft_schedule **schedule,
                                 weft_error *error)
{
    ScheduleHeader header = {.broadcast = collective == WEFT_BROADCAST};
    *schedule = NULL;
    TRY(read_header(options, &header, error));
    *schedule = calloc(1, sizeof **schedule);
    if (!*schedule)
        return NO_MEMORY(error);
    (*schedule)->header = header;
    uint32_t node; /* only writers use it, but a wrong one should not cost a long build */
    weft_status status = schedule_node_option(*schedule, options, "node", &node, error);
    if (status == WEFT_OK)
        status = (header.broadcast ? broadcast_build : exchange_build)(*schedule, options, monitor,
                                                                       error);
    return finish(schedule, status, error);
}

weft_status weft_schedule_load(const char *path, weft_schedule **schedule, weft_error *error)
{
    *schedule = calloc(1, sizeof **schedule);
    if (!*schedule)
        return NO_MEMORY(error);
    return finish(schedule, schedule_read(path, &(*schedule)->header, &(*schedule)->list, error),
                  error);
}

void weft_schedule_destroy(weft_schedule *schedule)
{
    if (!schedule)
        return;
    exchange_destroy(schedule->exchange);
    transfers_free(&schedule->list);
    free(schedule->node_starts);
    free(schedule->by_node);
    free(schedule);
}

weft_collective weft_schedule_collective(const weft_schedule *schedule)
{
    return schedule->header.broadcast ? WEFT_BROADCAST : WEFT_ALLTOALL;
}

uint32_t weft_schedule_nodes(const weft_schedule *schedule)
{
    return schedule->header.network.nodes;
}

uint32_t weft_schedule_root(const weft_schedule *schedule)
{
    return schedule->header.root;
}

uint32_t weft_schedule_steps(const weft_schedule *schedule)
{
    return schedule->exchange ? schedule->exchange->steps : schedule->list.steps;
}

uint64_t schedule_transfer_count(const weft_schedule *schedule)
{
    return schedule->exchange ? schedule->exchange->sends * weft_schedule_nodes(schedule)
                              : schedule->list.count;
}

weft_status schedule_node_option(const weft_schedule *schedule, const weft_options *options,
                                 const char *name, uint32_t *node, weft_error *error)
{
    *node = (uint32_t)weft_options_integer(options, name);
    if (*node < weft_schedule_nodes(schedule))
        return WEFT_OK;
    weft_fail(error, WEFT_BAD_INPUT, "node %u is out of range; ids run from 0 to %u", *node,
              weft_schedule_nodes(schedule) - 1);
    return options_blame(options, name, WEFT_BAD_INPUT, error);
}

static weft_transfer listed_transfer(const weft_schedule *schedule, size_t index)
{
    const ScheduleTransfer *listed = &schedule->list.transfers[index];
    weft_chunk chunk = {listed->chunk[0], listed->chunk[1]};
    if (schedule->header.broadcast)
        chunk = (weft_chunk){schedule->header.root, WEFT_ALL_NODES};
    return (weft_transfer){listed->step, chunk, listed->hops,
                           &schedule->list.path_nodes[listed->first]};
}

bool weft_schedule_visit(const weft_schedule *schedule, uint32_t node,
                         weft_transfer_visitor visitor, void *user)
{
    bool all = node == WEFT_ALL_NODES;
    if (!all && node >= weft_schedule_nodes(schedule))
        return true;
    if (schedule->exchange)
        return exchange_visit(schedule->exchange, node, visitor, user);
    size_t end = all ? schedule->list.count : schedule->node_starts[node + 1];
    for (size_t i = all ? 0 : schedule->node_starts[node]; i < end; i++) {
        weft_transfer transfer = listed_transfer(schedule, all ? i : schedule->by_node[i]);
        if (!visitor(user, &transfer))
            return false;
    }
    return true;
}
