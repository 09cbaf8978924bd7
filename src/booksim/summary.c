#include "booksim/summary.h"

#include "booksim/loaded.h"
#include "booksim/translate.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

/* Returns `object` with one more member, or NULL once anything has failed. Takes over both. */
static json_t *with(json_t *object, const char *name, json_t *value)
{
    if (json_object_set_new(object, name, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *range_to_json(Range range)
{
    json_t *object = with(json_object(), "min", json_measure(range.least));
    object = with(object, "mean", json_measure(range.mean));
    return with(object, "max", json_measure(range.most));
}

static json_t *excerpt_to_json(Excerpt excerpt)
{
    char *text = strndup(excerpt.text, (size_t)excerpt.length);
    json_t *value = text ? json_user_text(text) : NULL;
    free(text);
    return value;
}

static json_t *class_to_json(const Config *config, unsigned index, const ClassFigures *figures)
{
    const Range *ranges = figures->ranges;
    json_t *object = with(json_object(), "class", json_integer(index));
    object = with(object, "traffic", excerpt_to_json(class_item(config, "traffic", index)));
    object = with(object, "use_read_write",
                  json_boolean(class_integer(config, "use_read_write", index)));
    object = with(object, "packet_rate", json_measure(class_packet_rate(config, index)));
    for (size_t quantity = 0; quantity < QUANTITY_COUNT; quantity++)
        object = with(object, quantity_names[quantity].field, range_to_json(ranges[quantity]));
    object =
        with(object, "injected_packet_size",
             json_measure(ranges[INJECTED_FLIT_RATE].mean / ranges[INJECTED_PACKET_RATE].mean));
    object =
        with(object, "accepted_packet_size",
             json_measure(ranges[ACCEPTED_FLIT_RATE].mean / ranges[ACCEPTED_PACKET_RATE].mean));
    return with(object, "hops", json_measure(figures->routers));
}

static json_t *classes_to_json(const weft_booksim *booksim, const Figures *figures)
{
    json_t *list = json_array();
    for (unsigned i = 0; figures->samples > 0 && i < booksim->procedure.class_count; i++) {
        if (booksim->procedure.rules[i].measured &&
            json_array_append_new(list, class_to_json(&booksim->config, i, &figures->classes[i]))) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

json_t *summary_to_json(const weft_booksim *booksim, const Course *course, const Figures *figures,
                        json_t *simulations)
{
    static const char *const verdicts[] = {"finished", "unstable", "unconverged", "deadlock",
                                           "interrupted"};
    const Config *config = &booksim->config;
    json_t *summary =
        json_pack("{ss sO sb}", "verdict", verdicts[course->ending], "simulations", simulations,
                  "print_csv_results", (int)config_integer(config, "print_csv_results"));
    summary = with(summary, "classes", classes_to_json(booksim, figures));
    if (booksim->procedure.type == SIM_TYPE_BATCH && figures->samples > 0)
        summary = with(summary, "batch_duration", range_to_json(figures->duration));
    if (course->ending == ENDING_UNSTABLE) {
        summary = with(summary, "unstable_class", json_integer(course->unstable_class));
        summary = with(summary, "latency_thres",
                       json_real(booksim->procedure.rules[course->unstable_class].latency_limit));
    }
    if (names_equal(config_text(config, "seed"), "time"))
        summary = with(summary, "seed_from_clock", json_integer(booksim->seed));
    return summary;
}
