/* Sizing, making and releasing a simulation. */
#include "core/error.h"
#include "sim/build.h"
#include "sim/history.h"
#include "sim/mail.h"
#include "sim/pages.h"
#include "sim/ranks.h"
#include "sim/stages.h"

#include <stdlib.h>

enum {
    LARGEST_WHEEL = 2048,
    PACKET_OVERHEAD = 24,  /* measured bytes: its credits, and room to spare in queues and bags */
    BACKLOG_ALLOWANCE = 16 /* cycles of queueing for a link that the wheel covers */
};

/* The least mask that covers `reach` cycles, up to the largest wheel's. */
static uint32_t wheel_mask_for(uint32_t reach)
{
    uint32_t mask = 0;
    while (mask < reach && mask < LARGEST_WHEEL - 1)
        mask = 2 * mask + 1;
    return mask;
}

/* The wheel, and a chunk being filled for each kind of event that a window can leave in it. */
static double tile_bytes(const weft_topology *topology)
{
    enum { USUAL_KINDS = 3 };
    uint32_t longest = (uint32_t)later_of(topology->local_latency, topology->global_latency);
    return sizeof(Tile) + (wheel_mask_for(longest) + 1.0) * (sizeof(Slot) + 2 * sizeof(Slot *)) +
           (double)(earlier_of(topology->local_latency, LARGEST_WHEEL) + 2) * USUAL_KINDS *
               CHUNK_BYTES;
}

SimEstimate sim_estimate(const SimConfig *config)
{
    Sim sim = {.config = *config};
    derive_rules(&sim);
    const weft_topology *topology = sim.topology;
    const weft_routing *routing = config->routing;
    const SimRouter *router = &sim.config.router;
    double copies = (double)topology->routers * config->subnets, ports = copies * topology->radix;
    double blocks = ports + (double)topology->endpoints * config->subnets;
    double block_bytes = (double)sim.block_size + sizeof(uint16_t) + sizeof(bool) +
                         (sim.paced || sim.watched ? (double)sizeof(Pace) : 0) +
                         (config->probes.link_load ? (double)sizeof(uint64_t) : 0);
    double arbiters = sim.general_switch ? router->input_speedup + router->output_speedup : 0;
    double divided =
        blocks * block_bytes + (double)history_bytes(&sim, (size_t)blocks) +
        copies * routing->router_bytes +
        ports * (routing->port_bytes + arbiters * sizeof(Arbiter)) +
        (double)topology->endpoints * config->class_count * (sizeof(Source) + sizeof(Backlog));
    double everywhere = (double)topology->routers * (sizeof(Place) + sizeof(uint32_t)) +
                        (routing->hooks.publish ? 2 * ports * sizeof(uint16_t) : 0);
    Division division = divide_work(config);
    double ranks = config->cluster ? config->cluster->size : 1;
    return (SimEstimate){(divided + division.tiles * tile_bytes(topology)) / ranks + everywhere,
                         (double)sim.record_size + PACKET_OVERHEAD, division.tiles,
                         division.threads};
}

static bool size_tiles(Sim *sim)
{
    uint32_t rank = sim->config.cluster ? sim->config.cluster->rank : 0;
    sim->first_tile = first_tile_of(sim, rank);
    uint32_t count = first_tile_of(sim, rank + 1) - sim->first_tile;
    sim->tiles = calloc(count + 1, sizeof *sim->tiles);
    while (sim->tiles && sim->tile_count < count) {
        Tile *tile = &sim->tiles[sim->tile_count];
        tile->sim = sim;
        tile->id = sim->first_tile + sim->tile_count++;
        if (!size_tile(tile))
            return false;
    }
    return sim->tiles != NULL;
}

static bool wire_tiles(Sim *sim, LinkSurvey *survey)
{
    size_t blocks = 1, sources = 1;
    for (uint32_t i = 0; i < sim->tile_count; i++) {
        blocks += sim->tiles[i].block_count;
        sources += sim->tiles[i].source_count;
    }
    char *block = sim->block_memory = calloc(blocks, sim->block_size);
    Source *source = sim->source_memory = calloc(sources, sizeof *source);
    if (!block || !source)
        return false;
    advise_huge_pages(block, blocks * sim->block_size);
    advise_huge_pages(source, sources * sizeof *source);
    block += -(uintptr_t)block & ~sim->block_mask;
    for (Tile *tile = sim->tiles; tile < sim->tiles + sim->tile_count; tile++) {
        tile->blocks = block;
        tile->sources = source;
        block += tile->block_count * sim->block_size;
        source += tile->source_count;
        if (!wire_tile(tile, survey))
            return false;
    }
    return true;
}

static uint32_t window_length(const Sim *sim, uint64_t shortest_cut)
{
    const SimRouter *router = &sim->config.router;
    uint64_t window = shortest_cut + (router->ideal ? 0 : sim->switch_delay);
    if (sim->partition.tiles == 1)
        return UINT32_MAX;
    if (sim->delivers_elsewhere)
        window = earlier_of(window, sim->switch_delay);
    if (sim->config.routing->notice_delay)
        window = earlier_of(window, sim->config.routing->notice_delay);
    if (sim->config.routing->snapshot_period)
        window = earlier_of(window, sim->config.routing->snapshot_period);
    return (uint32_t)window;
}

static Warming warming_of(const Sim *sim)
{
    enum { CACHED_BYTES = 2 << 20 };
    size_t bytes = 0;
    for (uint32_t i = 0; i < sim->tile_count; i++)
        bytes += sim->tiles[i].block_count * sim->block_size;
    if (sim->partition.tiles > 1 && sim->window_length >= LONG_WINDOW)
        return WARM_CYCLES;
    return sim->partition.tiles > 1 && bytes > CACHED_BYTES ? WARM_WINDOWS : WARM_NOTHING;
}

/* Every event between tiles must change colour, and half the tiles must keep the threads busy. */
static bool can_leapfrog(const Sim *sim, const LinkSurvey *survey, uint32_t threads)
{
    enum { TILES_A_THREAD = 12 };
    const weft_routing *routing = sim->config.routing;
    return survey->links_within_a_colour == 0 && !sim->delivers_elsewhere &&
           !routing->notice_delay && !routing->snapshot_period &&
           sim->window_length < LONG_WINDOW && sim->tile_count >= TILES_A_THREAD * threads;
}

static void apply_survey(Sim *sim, LinkSurvey survey, uint32_t threads)
{
    ranks_reduce(sim, &survey.longest_delay, 1, WEFT_MOST);
    ranks_reduce(sim, &survey.shortest_cut, 1, WEFT_LEAST);
    ranks_reduce(sim, &survey.router_links, 1, WEFT_SUM);
    ranks_reduce(sim, &survey.slow_links, 1, WEFT_SUM);
    sim->router_links = survey.router_links;
    sim->slow_links = survey.slow_links > 0;
    sim->window_length = window_length(sim, survey.shortest_cut);
    sim->warming = warming_of(sim);
    sim->leapfrogs = ranks_agree(sim, can_leapfrog(sim, &survey, threads));
    sim->longest_delay =
        (uint32_t)survey.longest_delay + sim->switch_delay + sim->config.router.crossbar_delay;
    sim->paced |= sim->slow_links || sim->longest_delay >= LARGEST_WHEEL;
    sim->early_credits = credits_can_come_early(sim);
    uint32_t reach = sim->longest_delay + (sim->paced ? BACKLOG_ALLOWANCE : 0);
    if (sim->config.routing->hooks.notice_received)
        reach *= 2;
    sim->wheel_mask = wheel_mask_for(reach);
}

static bool equip(Sim *sim, uint32_t threads)
{
    threads = (uint32_t)later_of(earlier_of(threads, sim->tile_count), 1);
    sim->workers = aligned_alloc(_Alignof(Worker), threads * sizeof(Worker));
    if (!sim->workers)
        return false;
    while (sim->worker_count < threads)
        if (!equip_worker(sim, &sim->workers[sim->worker_count++]))
            return false;
    for (uint32_t i = 0; i < sim->tile_count; i++) {
        sim->tiles[i].worker = sim->workers;
        if (!equip_tile(&sim->tiles[i]))
            return false;
    }
    if (sim->config.routing->hooks.publish) {
        size_t entries = (size_t)sim->topology->routers * sim->config.subnets * sim->radix.value;
        sim->snapshot_words = WHOLE_WORDS(entries * sizeof(uint16_t)) / WORD;
        for (int i = 0; i < 2; i++)
            if (!(sim->snapshots[i] = calloc(sim->snapshot_words * WORD, 1)))
                return false;
    }
    return mail_create(sim);
}

static weft_status build(Sim *sim, weft_error *error)
{
    derive_rules(sim);
    if (sim->config.cluster && needs_one_tile(&sim->config))
        return BAD_INPUT(error, "this traffic ties distant endpoints together with no delay, so it "
                                "needs one process; use `weft run`");
    Division division = divide_work(&sim->config);
    LinkSurvey survey = {.shortest_cut = WEFT_MAX_LATENCY};
    if (!ranks_agree(sim, partition_build(sim->topology, division.tile_routers, &sim->partition) &&
                              size_tiles(sim) && wire_tiles(sim, &survey)))
        return NO_MEMORY(error);
    apply_survey(sim, survey, division.threads);
    if (sim->slow_links && sim->config.router.ideal)
        return BAD_INPUT(error, "--router: the ideal router needs links that carry a flit a cycle; "
                                "use the pipelined one");
    return ranks_agree(sim, equip(sim, division.threads)) ? WEFT_OK : NO_MEMORY(error);
}

weft_status sim_create(const SimConfig *config, Sim **sim, weft_error *error)
{
    *sim = malloc(sizeof **sim);
    if (!*sim)
        return NO_MEMORY(error);
    **sim = (Sim){.config = *config,
                  .sources_stop = STREAM_NEVER,
                  .window.generation = 1,
                  .depot.locked = ATOMIC_FLAG_INIT};
    if (config->cluster && config->cluster->size == 1)
        (*sim)->config.cluster = NULL;
    weft_status status = build(*sim, error);
    if (status != WEFT_OK) {
        sim_destroy(*sim);
        *sim = NULL;
    }
    return status;
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    for (uint32_t i = 0; i < sim->tile_count; i++)
        release_tile(&sim->tiles[i]);
    for (uint32_t i = 0; i < sim->worker_count; i++)
        release_worker(&sim->workers[i]);
    partition_release(&sim->partition);
    mail_destroy(sim);
    free(sim->block_memory);
    free(sim->source_memory);
    free(sim->tiles);
    free(sim->workers);
    free(sim->snapshots[0]);
    free(sim->snapshots[1]);
    free(sim->deliveries);
    free(sim);
}

SimHost sim_host(Sim *sim)
{
    uint64_t bytes = sim->bytes_sent;
    ranks_reduce(sim, &bytes, 1, WEFT_SUM);
    uint32_t window = sim->partition.tiles > 1 ? sim->window_length : 0;
    return (SimHost){sim->worker_count, sim->partition.tiles, window, bytes};
}
