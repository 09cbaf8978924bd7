#include "sim/mail.h"

#include "sim/ranks.h"
#include "sim/tile.h"

#include <stdlib.h>

/* A window's events go in rounds of bounded size, so that the buffers stay small. A message is a
   Greeting, then any number of Labels, each followed by the events of one chunk. */
enum { MAIL_BYTES = 1 << 19, LEAST_STRIDE = 1 << 14 };

typedef struct Greeting {
    uint64_t next_activity;
    uint32_t failed, has_more;
} Greeting;

typedef struct Label {
    uint32_t tile;
    uint16_t kind, bytes;
} Label;

typedef struct Mail {
    size_t stride;
    char *sent, *received;
    size_t *sent_sizes, *received_sizes;
    uint32_t *next_tile; /* by rank: the first whose outboxes may still hold events */
} Mail;

bool mail_create(Sim *sim)
{
    if (!sim->config.cluster)
        return true;
    size_t ranks = sim->config.cluster->size;
    size_t stride = later_of(WHOLE_WORDS(MAIL_BYTES / ranks), LEAST_STRIDE);
    Mail *mail = sim->mail = malloc(sizeof *mail);
    if (!mail)
        return false;
    *mail = (Mail){stride,
                   malloc(ranks * stride),
                   malloc(ranks * stride),
                   calloc(ranks, sizeof(size_t)),
                   calloc(ranks, sizeof(size_t)),
                   calloc(ranks, sizeof(uint32_t))};
    return mail->sent && mail->received && mail->sent_sizes && mail->received_sizes &&
           mail->next_tile;
}

void mail_destroy(Sim *sim)
{
    if (!sim->mail)
        return;
    free(sim->mail->sent);
    free(sim->mail->received);
    free(sim->mail->sent_sizes);
    free(sim->mail->received_sizes);
    free(sim->mail->next_tile);
    free(sim->mail);
}

/* Moves chunks from a bag to a message while they fit. False if some are left. */
static bool pack_bag(Sim *sim, Bag *bag, Label label, char *message, size_t *size)
{
    for (Span span = bag_peek(bag); span.chunk; span = bag_peek(bag)) {
        if (*size + sizeof label + CHUNK_ROOM > sim->mail->stride)
            return false;
        label.bytes = (uint16_t)(span.end - span.begin);
        memcpy(message + *size, &label, sizeof label);
        memcpy(message + *size + sizeof label, span.begin, label.bytes);
        *size += sizeof label + label.bytes;
        Span older = span_next(&sim->workers[0].pool, span);
        *bag = (Bag){older.end, older.end};
    }
    return true;
}

static bool pack_for_rank(Sim *sim, uint32_t rank)
{
    Mail *mail = sim->mail;
    char *message = mail->sent + rank * mail->stride;
    mail->sent_sizes[rank] = sizeof(Greeting);
    for (uint32_t *tile = &mail->next_tile[rank]; *tile < first_tile_of(sim, rank + 1); ++*tile)
        for (uint32_t w = 0; w < sim->worker_count; w++)
            for (unsigned kind = 0; kind < EVENT_KINDS; kind++)
                if (!pack_bag(sim, &sim->workers[w].outbox[*tile].bags[kind],
                              (Label){*tile, (uint16_t)kind, 0}, message, &mail->sent_sizes[rank]))
                    return false;
    return true;
}

/* Into worker 0's outboxes, as if it had sent them. */
static void unpack_events(Sim *sim, const char *at, const char *end)
{
    Worker *worker = &sim->workers[0];
    while (at < end) {
        Label label;
        memcpy(&label, at, sizeof label);
        at += sizeof label;
        Bag *bag = &worker->outbox[label.tile].bags[label.kind];
        for (size_t left = label.bytes, bytes; left > 0; left -= bytes, at += bytes) {
            if (bag->next == bag->end)
                bag_grow(&worker->pool, bag, event_size(sim, (EventKind)label.kind));
            bytes = earlier_of(left, (size_t)(bag->end - bag->next));
            memcpy(bag->next, at, bytes);
            bag->next += bytes;
        }
    }
}

static void unpack(Sim *sim, const char *message, size_t size)
{
    if (setjmp(sim->workers[0].pool.out_of_memory))
        sim->workers[0].failed = true;
    else
        unpack_events(sim, message + sizeof(Greeting), message + size);
}

/* Returns whether any process has more to send. */
static bool exchange_round(Sim *sim, WindowOutcome *outcome)
{
    const weft_cluster *cluster = sim->config.cluster;
    Mail *mail = sim->mail;
    Greeting greeting = {outcome->next_activity, outcome->failed, false};
    for (uint32_t rank = 0; rank < cluster->size; rank++)
        if (rank != cluster->rank && !pack_for_rank(sim, rank))
            greeting.has_more = true;
    for (uint32_t rank = 0; rank < cluster->size; rank++) {
        memcpy(mail->sent + rank * mail->stride, &greeting, sizeof greeting);
        sim->bytes_sent += mail->sent_sizes[rank];
    }
    cluster->exchange(cluster->user, mail->sent, mail->sent_sizes, mail->received,
                      mail->received_sizes, mail->stride);
    bool more = greeting.has_more;
    for (uint32_t rank = 0; rank < cluster->size; rank++) {
        if (rank == cluster->rank)
            continue;
        memcpy(&greeting, mail->received + rank * mail->stride, sizeof greeting);
        outcome->next_activity = earlier_of(outcome->next_activity, greeting.next_activity);
        outcome->failed |= greeting.failed != 0;
        more |= greeting.has_more != 0;
        unpack(sim, mail->received + rank * mail->stride, mail->received_sizes[rank]);
    }
    return more;
}

WindowOutcome mail_exchange(Sim *sim, WindowOutcome outcome)
{
    const weft_cluster *cluster = sim->config.cluster;
    if (!cluster)
        return outcome;
    for (uint32_t rank = 0; rank < cluster->size; rank++)
        sim->mail->next_tile[rank] = first_tile_of(sim, rank);
    while (exchange_round(sim, &outcome))
        continue;
    return outcome;
}
