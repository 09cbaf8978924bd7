/* The measurement window, and the counts of all workers and ranks added up. */
#include "sim/ranks.h"
#include "sim/stages.h"

#include <math.h>

static const SimSpread no_samples = {0, UINT64_MAX, 0};

void forget_measured(Worker *worker)
{
    for (size_t i = 0; i < SIM_MAX_CLASSES; i++)
        worker->counts[i].measured = (struct Measured){.latency = no_samples,
                                                       .network_latency = no_samples,
                                                       .fragmentation = no_samples,
                                                       .flit_latency = no_samples};
    memset(worker->departures, 0, sizeof worker->departures);
    memset(worker->busy_links, 0, sizeof worker->busy_links);
    worker->bias_samples = worker->bias_sum = 0;
}

static void forget_in_tile(Tile *tile)
{
    for (uint32_t i = 0; i < tile->source_count; i++)
        tile->sources[i].injected = tile->sources[i].delivered = (SimCount){0};
    for (uint32_t i = 0; i < tile->router_blocks; i++) {
        for (uint32_t vc = 0; tile->to_endpoint[i] && vc < tile->sim->config.router.vcs; vc++)
            block_at(tile, i)->vcs[vc].output.leads = TO_SINK;
        if (tile->link_flits)
            tile->link_flits[i] = 0;
    }
}

static void forget_window(Sim *sim)
{
    sim->window.generation = (uint8_t)(sim->window.generation % UINT8_MAX + 1);
    for (uint32_t i = 0; i < sim->worker_count; i++) {
        forget_measured(&sim->workers[i]);
        memset(sim->workers[i].histograms, 0,
               sizeof(uint64_t) * SIM_LATENCY_BUCKETS * sim->config.class_count);
    }
    for (uint32_t i = 0; i < sim->tile_count; i++)
        forget_in_tile(&sim->tiles[i]);
}

void sim_start_measuring(Sim *sim, bool by_injection)
{
    MeasurementWindow *window = &sim->window;
    if (window->until > 0)
        forget_window(sim);
    for (uint32_t i = 0; i < sim->config.class_count; i++)
        window->created_before[i] = sim_tally(sim, i).created.packets;
    window->from = sim->now;
    window->until = UINT64_MAX;
    window->open = true;
    window->by_injection = by_injection;
}

void sim_stop_measuring(Sim *sim)
{
    MeasurementWindow *window = &sim->window;
    if (!window->open)
        return;
    for (uint32_t i = 0; i < sim->config.class_count; i++)
        window->created_by_end[i] = sim_tally(sim, i).created.packets;
    window->until = sim->now;
    window->open = false;
}

/* A tally, with what it takes to finish one. Only 64-bit counts, so that ranks can reduce it. */
typedef struct Totals {
    SimTally tally;
    uint64_t created_times, delivered_times, measured_taken;
} Totals;

static void add_count(SimCount *total, SimCount part)
{
    total->packets += part.packets;
    total->flits += part.flits;
}

static void add_spread(SimSpread *total, SimSpread part)
{
    total->sum += part.sum;
    total->least = earlier_of(total->least, part.least);
    total->most = later_of(total->most, part.most);
}

static void add_worker(Totals *totals, const Worker *worker, uint32_t traffic_class)
{
    const Counts *counts = &worker->counts[traffic_class];
    SimTally *tally = &totals->tally;
    add_count(&tally->created, (SimCount){counts->explicit_packets, counts->explicit_flits});
    add_count(&tally->injected, counts->injected);
    add_count(&tally->delivered, counts->delivered);
    tally->latency_sum += counts->latency_sum;
    tally->last_delivery = later_of(tally->last_delivery, counts->last_delivery);
    totals->created_times += counts->explicit_times;
    totals->delivered_times += counts->delivered_times;

    const struct Measured *measured = &counts->measured;
    SimSpread flit_latency = measured->flit_latency;
    flit_latency.sum = worker->departures[TO_TIMED_SINK + traffic_class];
    totals->measured_taken += measured->taken;
    add_count(&tally->measured, measured->delivered);
    add_spread(&tally->latency, measured->latency);
    add_spread(&tally->network_latency, measured->network_latency);
    add_spread(&tally->fragmentation, measured->fragmentation);
    add_spread(&tally->flit_latency, flit_latency);
    tally->hops += measured->hops;
    tally->minimal += measured->minimal;
}

/* Brings a source's counting cursor up to cycle `end`. */
static const Backlog *count_backlog(const Tile *tile, const Source *source, uint64_t end)
{
    const Stream *stream = tile->sim->config.classes[source->traffic_class].stream;
    Backlog *backlog = &tile->backlogs[source - tile->sources];
    if (backlog->cursor.sequence <= source->cursor.sequence)
        *backlog = (Backlog){source->cursor, source->taken_flits, source->taken_times};
    for (; backlog->cursor.cycle < end;
         stream_advance(stream, source->endpoint, &backlog->cursor)) {
        backlog->flits += stream_draft(stream, source->endpoint, &backlog->cursor).flits;
        backlog->times += backlog->cursor.cycle;
    }
    return backlog;
}

static void add_source(Totals *totals, const Tile *tile, const Source *source)
{
    const Sim *sim = tile->sim;
    const SimClass *traffic = &sim->config.classes[source->traffic_class];
    uint64_t end = earlier_of(sim->now, sim->sources_stop), oldest = sim->now;
    SimCount created = {source->cursor.sequence, source->taken_flits};
    uint64_t times = source->taken_times;
    if (source->cursor.cycle < end && !is_closed(traffic) && !sim->backlog_dropped) {
        const Backlog *backlog = count_backlog(tile, source, end);
        created = (SimCount){backlog->cursor.sequence, backlog->flits};
        times = backlog->times;
        oldest = source->cursor.cycle;
    }
    if (source->unsent)
        oldest = earlier_of(oldest, cycle_before(sim->now, source->packet.created));
    if (traffic->batch && sim->now < sim->sources_stop)
        totals->tally.unsent += batch_left(tile, source);
    add_count(&totals->tally.created, created);
    totals->created_times += times;
    totals->tally.longest_wait = later_of(totals->tally.longest_wait, sim->now - oldest);
}

static void reduce_totals(const Sim *sim, Totals *totals)
{
    SimTally *tally = &totals->tally;
    SimSpread *spreads[] = {&tally->latency, &tally->network_latency, &tally->fragmentation,
                            &tally->flit_latency};
    enum { SPREADS = sizeof spreads / sizeof spreads[0] };
    /* Complementing the minima lets one reduction find all extremes. */
    uint64_t extremes[2 * SPREADS + 2] = {tally->longest_wait, tally->last_delivery};
    for (size_t i = 0; i < SPREADS; i++) {
        extremes[2 + 2 * i] = ~spreads[i]->least;
        extremes[3 + 2 * i] = spreads[i]->most;
    }
    uint64_t sums[sizeof *totals / sizeof(uint64_t)];
    memcpy(sums, totals, sizeof sums);
    ranks_reduce(sim, sums, sizeof sums / sizeof sums[0], WEFT_SUM);
    ranks_reduce(sim, extremes, sizeof extremes / sizeof extremes[0], WEFT_MOST);
    memcpy(totals, sums, sizeof sums);
    tally->longest_wait = extremes[0];
    tally->last_delivery = extremes[1];
    for (size_t i = 0; i < SPREADS; i++) {
        spreads[i]->least = ~extremes[2 + 2 * i];
        spreads[i]->most = extremes[3 + 2 * i];
    }
}

static uint64_t measured_packets(const Sim *sim, const Totals *totals, uint32_t traffic_class)
{
    const MeasurementWindow *window = &sim->window;
    if (window->until == 0 || window->by_injection || sim->backlog_dropped)
        return totals->measured_taken;
    return (window->open ? totals->tally.created.packets : window->created_by_end[traffic_class]) -
           window->created_before[traffic_class];
}

SimTally sim_tally(Sim *sim, uint32_t traffic_class)
{
    Totals totals = {.tally = {.latency = no_samples,
                               .network_latency = no_samples,
                               .fragmentation = no_samples,
                               .flit_latency = no_samples}};
    for (uint32_t i = 0; i < sim->worker_count; i++)
        add_worker(&totals, &sim->workers[i], traffic_class);
    for (const Tile *tile = sim->tiles; tile < sim->tiles + sim->tile_count; tile++)
        for (uint32_t i = traffic_class; i < tile->source_count; i += sim->config.class_count)
            add_source(&totals, tile, &tile->sources[i]);
    reduce_totals(sim, &totals);

    SimTally tally = totals.tally;
    tally.waiting_time = sim->now * (tally.created.packets - tally.delivered.packets) -
                         (totals.created_times - totals.delivered_times);
    tally.measured_undelivered =
        measured_packets(sim, &totals, traffic_class) - tally.measured.packets;
    return tally;
}

uint64_t sim_flit_hops(Sim *sim)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < sim->worker_count; i++)
        total += sim->workers[i].flit_hops;
    ranks_reduce(sim, &total, 1, WEFT_SUM);
    return total;
}

static void note_extremes(uint64_t extremes[4], SimCount count)
{
    const uint64_t values[4] = {~count.packets, ~count.flits, count.packets, count.flits};
    for (size_t i = 0; i < 4; i++)
        extremes[i] = later_of(extremes[i], values[i]);
}

SimExtremes sim_extremes(Sim *sim, uint32_t traffic_class)
{
    const Stream *stream = sim->config.classes[traffic_class].stream;
    uint64_t found[8] = {0};
    for (const Tile *tile = sim->tiles; tile < sim->tiles + sim->tile_count; tile++) {
        for (uint32_t i = traffic_class; i < tile->source_count; i += sim->config.class_count) {
            const Source *source = &tile->sources[i];
            if (!stream || stream_sends(stream, source->endpoint))
                note_extremes(found, source->injected);
            note_extremes(found + 4, source->delivered);
        }
    }
    ranks_reduce(sim, found, 8, WEFT_MOST);
    return (SimExtremes){{earlier_of(~found[0], found[2]), earlier_of(~found[1], found[3])},
                         {found[2], found[3]},
                         {~found[4], ~found[5]},
                         {found[6], found[7]}};
}

void sim_latency_histogram(Sim *sim, uint32_t traffic_class, uint64_t counts[SIM_LATENCY_BUCKETS])
{
    memset(counts, 0, SIM_LATENCY_BUCKETS * sizeof *counts);
    for (uint32_t i = 0; i < sim->worker_count; i++) {
        const uint64_t *part = sim->workers[i].histograms + traffic_class * SIM_LATENCY_BUCKETS;
        uint64_t longest = sim->workers[i].counts[traffic_class].measured.latency.most;
        for (size_t bucket = 0; bucket < SIM_LATENCY_BUCKETS && bucket <= longest; bucket++)
            counts[bucket] += part[bucket];
    }
    ranks_reduce(sim, counts, SIM_LATENCY_BUCKETS, WEFT_SUM);
}

double sim_mean_bias(Sim *sim)
{
    uint64_t totals[2] = {0};
    for (uint32_t i = 0; i < sim->worker_count; i++) {
        totals[0] += sim->workers[i].bias_sum;
        totals[1] += sim->workers[i].bias_samples;
    }
    ranks_reduce(sim, totals, 2, WEFT_SUM);
    return totals[1] ? (double)(int64_t)totals[0] / SIM_BIAS_SCALE / (double)totals[1] : NAN;
}
