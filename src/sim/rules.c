/* From a configuration to the tables and switches that the stages read. */
#include "routing/routing.h"
#include "sim/build.h"
#include "sim/history.h"
#include "sim/order.h"
#include "sim/stages.h"

static void make_ideal(SimRouter *router)
{
    *router = (SimRouter){.ideal = true,
                          .vcs = router->vcs,
                          .buffer = router->buffer,
                          .global_buffer = router->global_buffer,
                          .vc_delay = 1,
                          .switch_delay = 1,
                          .speedup = 1,
                          .input_speedup = 1,
                          .output_speedup = 1,
                          .passes = 1,
                          .wait_for_tail_credit = true};
}

static void derive_layout(Sim *sim)
{
    const SimConfig *config = &sim->config;
    while (((size_t)1 << sim->block_shift) < sizeof(Port) + config->router.vcs * sizeof(Vc))
        sim->block_shift++;
    sim->block_size = (size_t)1 << sim->block_shift;
    sim->block_mask = -sim->block_size;
    lay_out_marks(sim);
    sim->radix = weft_divisor_of(sim->topology->radix);
    sim->router_stride = WHOLE_WORDS(config->routing->router_bytes);
    sim->ports_stride = WHOLE_WORDS(config->routing->port_bytes * sim->radix.value);
    sim->tag_offset = sizeof(weft_packet) + WHOLE_WORDS(config->routing->packet_bytes);
    sim->record_size = sizeof(Signal) + sim->tag_offset + (config->driven ? sizeof(uint64_t) : 0);
    sim->delivery_size = config->driven ? sim->record_size : sizeof(Parcel);
}

static void derive_kinds(Sim *sim)
{
    const SimConfig *config = &sim->config;
    memset(sim->answered_class, SIM_NO_KIND, sizeof sim->answered_class);
    for (uint32_t k = 0; k < config->kind_count; k++) {
        const SimKind *kind = &config->kinds[k];
        for (unsigned set = 0; set <= WEFT_ANY_VC; set++)
            sim->vc_masks[k][set] = routing_vc_mask(config->routing, set, kind->vc_count)
                                    << kind->first_vc;
        for (unsigned phase = 0; phase < config->routing->phase_count; phase++)
            sim->eject_masks[k][phase] = routing_eject_mask(config->routing, phase, kind->vc_count)
                                         << kind->first_vc;
        if (kind->reply != SIM_NO_KIND)
            sim->answered_class[kind->reply] = kind->traffic_class;
        sim->closed_loop |=
            kind->reply != SIM_NO_KIND || config->classes[kind->traffic_class].window;
    }
}

static void derive_routing(Sim *sim)
{
    const weft_routing *routing = sim->config.routing;
    const weft_routing_hooks *hooks = &routing->hooks;
    sim->ordered = routing->router_bytes || routing->port_bytes || hooks->notice_received;
    sim->simple_routing = !routing->adaptive_sets;
    for (unsigned phase = 0; phase < routing->phase_count; phase++)
        sim->simple_routing &= !routing->phases[phase].replans;
    sim->announces_grants = routing->adaptive_sets && hooks->head_routed;
    sim->opening_hooks =
        hooks->tick || hooks->credit_returned || hooks->notice_received || keeps_history(routing);
    sim->never_idle = hooks->tick;
    sim->watched = hooks->flit_sent || hooks->tail_left || sim->config.probes.follow;
    sim->orders_moves = sim->ordered && (hooks->flit_sent || hooks->tail_left);
}

static void derive_router(Sim *sim)
{
    const SimRouter *router = &sim->config.router;
    sim->vc_delay = router->speculative ? 1 : router->vc_delay;
    sim->switch_delay = router->switch_delay;
    if (router->speculative)
        sim->switch_delay = (uint32_t)later_of(router->vc_delay, router->switch_delay);
    sim->steps_a_thousand_cycles = (uint32_t)(router->speedup * 1000 + 0.5);
    sim->paced = sim->steps_a_thousand_cycles > 1000 || router->output_speedup > 1;
    sim->orders_moves |= router->output_speedup > 1;
    sim->general_switch = router->passes > 1 || router->priority != PRIORITY_NONE ||
                          router->speculative || router->hold_switch || router->input_speedup > 1 ||
                          router->output_speedup > 1;
    sim->plain_vcs = !router->wait_for_tail_credit && !router->cut_through &&
                     !router->vc_needs_credit && !router->speculative && sim->vc_delay == 1 &&
                     !sim->config.routing->adaptive_sets;
    const Stream *stream = sim->config.classes[0].stream;
    sim->mostly_heads = stream && stream_facts(stream).longest_packet == 1;
    sim->delivers_elsewhere = router->ideal || sim->topology->descriptor->injection;
}

void derive_rules(Sim *sim)
{
    sim->topology = sim->config.routing->topology;
    sim->config.probes.deliveries |= sim->config.driven;
    if (sim->config.router.ideal)
        make_ideal(&sim->config.router);
    derive_layout(sim);
    derive_kinds(sim);
    derive_routing(sim);
    derive_router(sim);
}

static bool sees_routers(const weft_routing *routing)
{
    const weft_routing_hooks none = {0};
    return routing->foresee || routing->descriptor->plan || routing->descriptor->choose ||
           memcmp(&routing->hooks, &none, sizeof none) != 0;
}

/* It is safe if a VC spends at most a credit a cycle, a credit leaves in the cycle of its grant,
   and nothing asks how many there are. It pays if packets fit their buffers. */
bool credits_can_come_early(const Sim *sim)
{
    const SimConfig *config = &sim->config;
    const Stream *stream = config->classes[0].stream;
    bool safe = !sim->paced && !sim->watched && !config->router.ideal && sim->switch_delay == 1 &&
                sim->plain_vcs && !sees_routers(config->routing);
    return safe && (!stream || stream_facts(stream).longest_packet < config->router.buffer);
}
