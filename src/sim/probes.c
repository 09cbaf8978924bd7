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

/* Links with no VC in use are not counted, since an idle tile takes no samples. */
void sample_vc_occupancy(Tile *tile)
{
    const Sim *sim = tile->sim;
    const SimRouter *router = &sim->config.router;
    if (!sim->window.open || tile->now % OCCUPANCY_PERIOD != 0)
        return;
    for (uint32_t i = 0; i < tile->router_blocks; i++) {
        const Port *port = block_at(tile, i);
        if (!port->flit_delay || tile->to_endpoint[i])
            continue;
        uint32_t room = router->wait_for_tail_credit ? tile->buffers[i] : 0;
        uint32_t open = open_vcs(port, UINT32_MAX >> (WEFT_MAX_VCS - router->vcs), room);
        tile->worker->busy_links[router->vcs - (uint32_t)__builtin_popcount(open)]++;
    }
}

SimBin *series_bin(Tile *tile, uint64_t cycle)
{
    Worker *worker = tile->worker;
    size_t index = cycle / tile->sim->config.probes.interval;
    if (!ARRAY_RESERVE(worker->bins, worker->bin_room, index + 1))
        out_of_memory(tile);
    return &worker->bins[index];
}
