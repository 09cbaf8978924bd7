/* Measurements that are taken only on request. */
#include "core/array.h"
#include "sim/stages.h"

static void log_step(Tile *tile, const InputVc *vc, const Port *output)
{
    Worker *worker = tile->worker;
    const Record *record = record_at(tile, vc->first);
    if (!ARRAY_RESERVE(worker->steps, worker->step_room, worker->step_count + 1))
        out_of_memory(tile);
    worker->steps[worker->step_count++] =
        (SimStep){.arrived = cycle_before(tile->now, record->since),
                  .left = tile->now,
                  .router = output->router,
                  .kind = record->packet.kind,
                  .hops = record->packet.hops,
                  .in_port = port_of(vc, tile->sim->block_mask)->index,
                  .in_vc = input_index(vc),
                  .out_port = output->index,
                  .out_vc = output_of(vc)->index};
}

void watch_flit(Tile *tile, const InputVc *vc, const Port *output)
{
    const SimProbes *probes = &tile->sim->config.probes;
    if (probes->follow && vc->unsent == 0) {
        const weft_packet *packet = front_packet(tile, vc);
        if (packet->source == probes->follow_source && packet->sequence == probes->follow_sequence)
            log_step(tile, vc, output);
    }
}

static uint32_t vcs_in_use(const Tile *tile, uint32_t block)
{
    const SimRouter *router = &tile->sim->config.router;
    const Port *port = block_at(tile, block);
    if (!port->flit_delay || tile->to_endpoint[block])
        return 0;
    uint32_t room = router->wait_for_tail_credit ? tile->buffers[block] : 0;
    uint32_t open = open_vcs(port, UINT32_MAX >> (WEFT_MAX_VCS - router->vcs), room);
    return router->vcs - (uint32_t)__builtin_popcount(open);
}

bool has_vcs_in_use(const Tile *tile)
{
    for (uint32_t i = 0; i < tile->router_blocks; i++)
        if (vcs_in_use(tile, i))
            return true;
    return false;
}

/* An idle tile takes no samples, so the count of links with no VC in use is not to be trusted. */
void sample_vc_occupancy(Tile *tile)
{
    if (tile->sim->window.open && tile->now % OCCUPANCY_PERIOD == 0)
        for (uint32_t i = 0; i < tile->router_blocks; i++)
            tile->worker->busy_links[vcs_in_use(tile, i)]++;
}

SimBin *series_bin(Tile *tile, uint64_t cycle)
{
    Worker *worker = tile->worker;
    size_t index = cycle / tile->sim->config.probes.interval;
    if (!ARRAY_RESERVE(worker->bins, worker->bin_room, index + 1))
        out_of_memory(tile);
    return &worker->bins[index];
}
