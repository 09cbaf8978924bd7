#include "schedule/cost.h"

#include "core/error.h"

Costs costs_from_options(const weft_options *options, bool circuit)
{
    double bytes = (double)weft_options_integer(options, "message-size");
    if (weft_options_count(options, "timing") > 0)
        circuit = weft_options_integer(options, "timing") == 0;
    return (Costs){weft_options_real(options, "startup") +
                       bytes * weft_options_real(options, "per-byte"),
                   weft_options_real(options, "per-hop"), circuit};
}

bool costs_are_given(const weft_options *options)
{
    static const char *const names[] = {"message-size", "startup", "per-hop", "per-byte", "timing"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (weft_options_count(options, names[i]) > 0)
            return true;
    return false;
}

double transfer_time(Costs costs, uint32_t hops)
{
    uint32_t messages = costs.circuit || hops == 0 ? 1 : hops;
    return messages * costs.per_message + hops * costs.per_hop;
}

Tally tally_steps(const TransferList *list, Costs costs)
{
    Tally tally = {0};
    for (size_t i = 0; tally.steps < list->steps; tally.steps++) {
        uint32_t longest = 0;
        for (; i < list->count && list->transfers[i].step == tally.steps; i++)
            if (list->transfers[i].hops > longest)
                longest = list->transfers[i].hops;
        tally.hops += longest;
        tally.time += transfer_time(costs, longest);
    }
    return tally;
}

static bool is_cheaper(Tally a, Tally b)
{
    static const double rounding = 1e-12;
    if (a.steps == 0 || b.steps == 0)
        return a.steps > 0;
    if (a.time < b.time * (1 - rounding) || b.time < a.time * (1 - rounding))
        return a.time < b.time;
    return a.steps != b.steps ? a.steps < b.steps : a.hops < b.hops;
}

bool keep_cheaper(TransferList *best, TransferList *candidate, Costs costs)
{
    bool cheaper = is_cheaper(tally_steps(candidate, costs), tally_steps(best, costs));
    transfers_free(cheaper ? best : candidate);
    if (cheaper)
        *best = *candidate;
    *candidate = (TransferList){0};
    return cheaper;
}
