/* One cycle of the pipelined router. The order of the stages supplies their one-cycle delays. */
#include "sim/stages.h"

HOT void serve_heads(Tile *tile, const Sim *sim, bool last_step)
{
    bool lookahead = sim->config.router.route_delay == 0;
    if (lookahead && tile->heads.count)
        route_heads(tile);
    if (tile->requests.count)
        allocate_vcs(tile);
    if (tile->granting.count)
        finish_slow_grants(tile);
    if (!lookahead && tile->heads.count)
        route_heads(tile);
    if (tile->routing.count)
        finish_slow_routing(tile);
    if (RARELY(sim->config.probes.vc_occupancy) && last_step)
        sample_vc_occupancy(tile);
}

/* Nothing changes credits or frees a VC until the flits move, so all stages see the same state.
   Unless heads speculate, those that win a VC are too late for this step's switch. */
HOT void router_step(Tile *tile, const Sim *sim, bool last_step)
{
    bool speculative = sim->config.router.speculative;
    if (speculative)
        serve_heads(tile, sim, last_step);
    if (sim->general_switch)
        allocate_switch_general(tile);
    else if (tile->ready.count)
        allocate_switch_plain(tile);
    if (!speculative)
        serve_heads(tile, sim, last_step);
    if (tile->worker->winners.count)
        move_flits(tile, last_step);
}

static uint64_t steps_before(const Sim *sim, uint64_t cycle)
{
    return cycle * sim->steps_a_thousand_cycles / 1000;
}

void pipelined_cycle(Tile *tile)
{
    const Sim *sim = tile->sim;
    Slot *slot = current_slot(tile);
    if (RARELY(sim->opening_hooks))
        run_opening_hooks(tile, slot);
    receive_credits(tile, &slot->bags[EVENT_CREDIT]);
    receive_bodies(tile, &slot->bags[EVENT_BODY]);
    receive_heads(tile, &slot->bags[EVENT_HEAD]);
    if (tile->alarms[tile->now % ALARM_SLOTS])
        ring_alarms(tile);
    if (tile->awake.count)
        inject_flits(tile);

    if (sim->warming == WARM_CYCLES)
        warm_next_cycle(tile);

    uint64_t end = steps_before(sim, tile->now + 1);
    for (uint64_t step = steps_before(sim, tile->now); step < end; step++) {
        tile->step = step + 2;
        router_step(tile, sim, step + 1 == end);
    }
    /* A cycle early, so that whoever waits for a packet can answer in the cycle it arrives. */
    if (slot->bags[EVENT_DELIVERY].end)
        deliver_packets(tile, &slot->bags[EVENT_DELIVERY], tile->now + 1);
}
