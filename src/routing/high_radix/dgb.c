/* DGB, the decoupled gradient-descent bias (Kasan, Kim, Yi and Kim 2022). Each packet gets UGAL's
   test on local credits plus a bias; a slow loop moves the bias by measured end-to-end delay. */
#include "dgb_piggyback.h"
#include "paths.h"

static const weft_parameter parameters[] = {
    {"feedback", WEFT_CHOICE, "ack", .choices = "ack|piggyback|ideal",
     .help = "delays return in a message of their own, on packets going back, or in one cycle"},
    {"alpha", WEFT_REAL, "0.25", 0, 100, .help = "learning rate"},
    {"beta", WEFT_REAL, "0.25", 0, 100, .help = "exploration rate"},
    {"epoch", WEFT_INTEGER, "50", 0, 1e9, .help = "cycles between updates while samples are few"},
    {"history", WEFT_INTEGER, "5", 1, DGB_MAX_HISTORY, .help = "minimal-path samples to average"},
    {"bias", WEFT_INTEGER, "0", -1e6, 1e6, .help = "the bias before any learning"},
    {"decouple", WEFT_FLAG, "yes", .help = "keep the source's own queues out of the feedback"},
    {"explore", WEFT_FLAG, "yes", .help = "push towards the minimal path while it has room"},
    {"per-port", WEFT_FLAG, "yes", .help = "a bias for each first port, not only each destination"},
    {"tails", WEFT_FLAG, "no",
     .help = "measure as tails cross the switch, not as heads are routed; slower to simulate"},
    VIA_PARAMETER,
    {0},
};

/* ---- The decision ---- */

/* A path's first port and the link by which it leaves the group. */
typedef struct View {
    Reading first, global;
    uint32_t buffer; /* of that link, or without one of the first port */
} View;

static View view_of(const weft_routing *routing, weft_router *router, const Path *path)
{
    const Dgb *self = routing->data;
    View view = {.first = read_port(routing, router, path->port)};
    if (!path->global_hops || path->gateway == router->id) {
        view.global = path->global_hops ? view.first : view.global;
        view.buffer = weft_router_buffer(router, path->port);
        return view;
    }
    weft_router gateway = weft_router_group_mate(router, path->gateway);
    view.buffer = weft_router_buffer(&gateway, path->gateway_port);
    view.global = self->feedback == FEEDBACK_PIGGYBACK
                      ? heard_of(self, router, path->gateway, path->gateway_port, view.first)
                      : read_mate_port(routing, &gateway, path->gateway_port);
    return view;
}

static Outlook outlook_of(const Path *path, const View *view)
{
    return (Outlook){saturated(view->first.queue), saturated(view->global.queue),
                     (uint8_t)path->hops, path->global_hops > 0};
}

/* Like the author's simulator, this holds the first port against a local buffer even if it is
   global. */
static double vacancy_of(const weft_routing *routing, const weft_router *router,
                         const View *minimal)
{
    uint32_t local_buffer = weft_router_buffer(router, network_of(routing)->endpoints);
    return 1 - at_least((double)minimal->first.occupancy / local_buffer,
                        (double)minimal->global.occupancy / minimal->buffer);
}

/* Few decisions need the detour's queues, so they are read on demand. */
static Outlook detour_outlook(const weft_routing *routing, weft_router *router, Trip *trip,
                              const Path *detour)
{
    if (trip->outlooks[BY_DETOUR].hops == 0) {
        View view = view_of(routing, router, detour);
        trip->outlooks[BY_DETOUR] = outlook_of(detour, &view);
    }
    return trip->outlooks[BY_DETOUR];
}

/* Updates the bias of this destination and detour if that is due, and returns it. */
static double learn(const weft_routing *routing, weft_router *router, weft_packet *packet,
                    const Choice *choice, const View *minimal_view)
{
    const Dgb *self = routing->data;
    Trip *trip = weft_packet_data(packet);
    MinimalRecord *minimal = minimal_record(self, router, trip->destination);
    DetourRecord *detour = detour_record(self, router, trip->destination, choice->detour.port);
    if (!minimal || !detour)
        return 0;
    if (!update_is_due(&self->rules, minimal, detour, (uint32_t)router->now))
        return bias_of(&self->rules, detour);
    Evidence seen = {
        .minimal = trip->outlooks[BY_MINIMAL],
        .detour = {.hops = (uint8_t)choice->detour.hops},
        .vacancy = vacancy_of(routing, router, minimal_view),
        .extra_wire = (double)choice->detour.wire - choice->minimal.wire,
        .buffer = minimal_view->buffer,
    };
    seen.explores =
        self->rules.exploration_rate > 0 &&
        weft_random_unit(weft_router_random(router, packet, DRAW_EXPLORATION)) < seen.vacancy;
    if (!seen.explores && minimal->count && !detour->count)
        seen.detour = detour_outlook(routing, router, trip, &choice->detour);
    update_bias(&self->rules, minimal, detour, &seen, (uint32_t)router->now);
    return bias_of(&self->rules, detour);
}

static double rounded(double value)
{
    return (double)(int64_t)(value < 0 ? value - 0.5 : value + 0.5);
}

/* Tells apart detours that share their first port. */
static uint8_t sub_path_of(const Network *network, const Choice *choice)
{
    if (network->family != HYPERX)
        return (uint8_t)choice->detour.gateway_port;
    return (uint8_t)weft_divide(choice->waypoint, network->hyperx.dimensions[0].side);
}

/* Weighs a drawn detour against the minimal path, and takes it if it wins. */
static void decide(const weft_routing *routing, weft_router *router, weft_packet *packet,
                   const Choice *choice, const View *minimal_view)
{
    const Dgb *self = routing->data;
    const Network *network = &self->watch.network;
    Trip *trip = weft_packet_data(packet);
    double bias = learn(routing, router, packet, choice, minimal_view);
    if (!detour_is_open(network, choice, trip->destination))
        return;
    weft_router_report_bias(router, bias);
    trip->detour_port = (uint8_t)choice->detour.port;
    trip->sub_path = sub_path_of(network, choice);
    trip->shares_port = choice->minimal.port == choice->detour.port &&
                        !same_group(network, choice->waypoint, trip->destination);
    trip->other_target = choice->waypoint;
    if (ugal_detours(router, choice, minimal_view->first.occupancy, rounded(bias), true)) {
        take_detour(packet, choice);
        trip->taken = BY_DETOUR;
        trip->other_target = trip->destination;
    }
    if (trip->taken == BY_DETOUR || trip->shares_port)
        detour_outlook(routing, router, trip, &choice->detour);
    if (self->feedback == FEEDBACK_PIGGYBACK &&
        !load_reports(self, router, packet, trip->destination) && trip->taken == BY_DETOUR)
        load_reports(self, router, packet, choice->waypoint);
}

static void plan(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    const Dgb *self = routing->data;
    Trip *trip = weft_packet_data(packet);
    if (same_group(network_of(routing), router->id, packet->target))
        return;
    trip->learns = true;
    trip->source = router->id;
    trip->destination = packet->target;
    /* The records are rarely in the cache, and there is other work to do while they come. */
    __builtin_prefetch(minimal_record(self, router, trip->destination));
    Choice choice = {.minimal = minimal_path(routing, router, packet)};
    bool drawn = draw_detour(routing, router, packet, &choice);
    if (drawn)
        __builtin_prefetch(detour_record(self, router, trip->destination, choice.detour.port));
    View minimal_view = view_of(routing, router, &choice.minimal);
    trip->outlooks[BY_MINIMAL] = outlook_of(&choice.minimal, &minimal_view);
    if (drawn)
        decide(routing, router, packet, &choice, &minimal_view);

    const Path *taken = trip->taken == BY_DETOUR ? &choice.detour : &choice.minimal;
    trip->due = (uint32_t)router->now + empty_network_time(routing, taken);
    /* A router's last two cycles, the switch and the crossbar, come after its grant. */
    if (self->times_tails)
        trip->due +=
            packet->flits - 1 + (routing->router_delay > 2 ? routing->router_delay - 2 : 0);
    trip->known_wait = trip->outlooks[trip->taken].queue;
    trip->return_time = empty_network_time(routing, &choice.minimal);
    if (trip->shares_port)
        trip->second_due = (uint32_t)router->now +
                           link_of(routing, router->id, taken->port).latency +
                           routing->router_delay - 1;
}

/* ---- Measurement on the way ---- */

/* Both paths came over the same link, so the second router can also judge the one not taken. */
static void judge_other_path(const weft_routing *routing, weft_router *router, weft_packet *packet)
{
    Trip *trip = weft_packet_data(packet);
    bool other_detours = trip->taken == BY_MINIMAL;
    Outlook other = trip->outlooks[other_detours];
    uint32_t target = trip->other_target == router->id ? trip->destination : trip->other_target;
    if (target == router->id)
        return;
    Path rest =
        leg_path(routing, router, packet, other_detours ? OUTWARD : MINIMAL, router->id, target, 0);
    int64_t cycles = (int64_t)(other.hops - 1) * read_port(routing, router, rest.port).queue;
    if (other.leaves_group || !other_detours)
        cycles += (int32_t)((uint32_t)router->now - trip->second_due) - other.queue;
    trip->other_residual = residual_of(cycles);
}

static void measure_at_second_router(const weft_routing *routing, weft_router *router,
                                     weft_packet *packet, uint32_t out_port)
{
    Trip *trip = weft_packet_data(packet);
    if (same_group(network_of(routing), router->id, trip->source))
        trip->known_wait += read_port(routing, router, out_port).queue;
    if (trip->shares_port)
        judge_other_path(routing, router, packet);
}

static uint16_t other_path_sample(Outlook other, Residual residual)
{
    int32_t delay = other.leaves_group ? other.queue + (other.hops - 1) * other.global_queue
                                       : residual_cycles(residual);
    return saturated(delay > other.hops ? delay : other.hops);
}

static void take_samples(const Dgb *self, weft_router *router, const Trip *trip)
{
    const DgbRules *rules = &self->rules;
    if (trip->taken == BY_MINIMAL || trip->shares_port) {
        MinimalRecord *record = minimal_record(self, router, trip->destination);
        Outlook path = trip->outlooks[BY_MINIMAL];
        if (record && trip->taken == BY_MINIMAL)
            add_minimal_sample(rules, record, delay_sample(rules, path, record->residual));
        else if (record && record->residual)
            add_minimal_sample(rules, record, other_path_sample(path, record->residual));
    }
    if (trip->taken == BY_DETOUR || trip->shares_port) {
        DetourRecord *record = detour_record(self, router, trip->destination, trip->detour_port);
        Outlook path = trip->outlooks[BY_DETOUR];
        if (record && trip->taken == BY_DETOUR)
            add_detour_sample(record, delay_sample(rules, path, record->residual));
        else if (record && record->residual)
            add_detour_sample(record, other_path_sample(path, record->residual));
    }
}

/* ---- Feedback ---- */

enum { PORT_WORD = 2 }; /* in a notice, after a residual for each path */

static void feed_back(const Dgb *self, weft_router *router, const Trip *trip)
{
    int64_t late = (int32_t)((uint32_t)router->now - trip->due);
    uint32_t words[4] = {[PORT_WORD] = trip->detour_port};
    words[trip->taken] = residual_of(self->rules.decoupled ? late - trip->known_wait : late);
    words[!trip->taken] = trip->other_residual;
    if (self->feedback != FEEDBACK_PIGGYBACK) {
        uint32_t delay = self->feedback == FEEDBACK_ACK ? trip->return_time : 1;
        weft_router_notify(router, trip->source, delay, words);
        return;
    }
    if (words[BY_MINIMAL])
        hold_report(self, router, trip->source, MINIMAL_REPORT, 0, (Residual)words[BY_MINIMAL]);
    if (words[BY_DETOUR])
        hold_report(self, router, trip->source, trip->detour_port, trip->sub_path,
                    (Residual)words[BY_DETOUR]);
}

static inline void measure_at_ends(const weft_routing *routing, weft_router *router,
                                   weft_packet *packet, uint32_t in_port, uint32_t out_port)
{
    (void)in_port;
    const Dgb *self = routing->data;
    const Trip *trip = weft_packet_data(packet);
    if (!trip->learns)
        return;
    if (packet->hops == 0)
        take_samples(self, router, trip);
    else if (out_port < self->watch.network.endpoints && router->id == trip->destination)
        feed_back(self, router, trip);
}

static void head_routed(const weft_routing *routing, weft_router *router, weft_packet *packet,
                        uint32_t in_port, uint32_t out_port)
{
    const Dgb *self = routing->data;
    if (self->feedback == FEEDBACK_PIGGYBACK) {
        unload_reports(self, router, packet);
        if (self->carried_links)
            exchange_news(routing, router, packet, out_port);
    }
    if (packet->hops == 1 && ((const Trip *)weft_packet_data(packet))->learns)
        measure_at_second_router(routing, router, packet, out_port);
    if (!self->times_tails)
        measure_at_ends(routing, router, packet, in_port, out_port);
}

static void notice_received(const weft_routing *routing, weft_router *router,
                            const weft_notice *notice)
{
    const uint32_t *words = notice->words;
    if (words[BY_MINIMAL])
        accept_report(routing->data, router, notice->sender, MINIMAL_REPORT,
                      (Residual)words[BY_MINIMAL]);
    if (words[BY_DETOUR])
        accept_report(routing->data, router, notice->sender, words[PORT_WORD],
                      (Residual)words[BY_DETOUR]);
}

/* ---- Set-up ---- */

static DgbRules rules_from(const weft_arguments *arguments)
{
    bool explores = weft_argument_integer(arguments, "explore");
    return (DgbRules){
        .learning_rate = weft_argument_real(arguments, "alpha"),
        .exploration_rate = explores ? weft_argument_real(arguments, "beta") : 0,
        .first_bias = weft_argument_real(arguments, "bias"),
        .epoch = (uint32_t)weft_argument_integer(arguments, "epoch"),
        .history = (uint32_t)weft_argument_integer(arguments, "history"),
        .decoupled = weft_argument_integer(arguments, "decouple"),
    };
}

static void shape_records(Dgb *self, const weft_topology *topology)
{
    size_t bytes = sizeof(MinimalRecord) + self->rules.history * sizeof(uint16_t);
    bytes = bytes > sizeof(DetourRecord) ? (bytes + 7) / 8 * 8 : sizeof(DetourRecord);
    self->record_keys = 1 + (self->bias_by_port ? topology->radix - topology->concentration : 1);
    self->records = table_shape(topology, (uint64_t)topology->routers * self->record_keys, bytes);
}

static weft_status create(weft_routing *routing, const weft_arguments *arguments, weft_error *error)
{
    const weft_topology *topology = routing->topology;
    Dgb *self = detours_create(routing, arguments, sizeof *self, 0);
    if (!self)
        return out_of_memory(error);
    self->rules = rules_from(arguments);
    self->feedback = (Feedback)weft_argument_integer(arguments, "feedback");
    self->bias_by_port = weft_argument_integer(arguments, "per-port");
    shape_records(self, topology);
    watch_ports(routing, self->feedback == FEEDBACK_ACK);
    routing->packet_bytes = sizeof(Trip);
    routing->router_bytes = sizeof(DgbRouter);
    routing->hooks.head_routed = head_routed;
    self->times_tails = weft_argument_integer(arguments, "tails");
    routing->hooks.tail_left = self->times_tails ? measure_at_ends : NULL;
    if (self->feedback == FEEDBACK_PIGGYBACK) {
        piggyback_create(routing);
        return WEFT_OK;
    }
    uint32_t nearest = topology->group_routers ? topology->global_latency : topology->local_latency;
    routing->notice_delay = self->feedback == FEEDBACK_ACK ? nearest + routing->router_delay : 1;
    routing->hooks.notice_received = notice_received;
    return WEFT_OK;
}

const weft_routing_descriptor dgb_routing = {
    .about = {WEFT_ABI, WEFT_ROUTING, "dgb", "UGAL with a bias learned from end-to-end delay",
              parameters, "dragonfly|hyperx|megafly"},
    .create = create,
    .candidates = leg_candidates,
    .permits = leg_permits,
    .plan = plan,
    .choose = leg_choose,
};
