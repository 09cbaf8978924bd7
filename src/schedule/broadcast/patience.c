#include "schedule/broadcast/patience.h"

#include "core/error.h"

enum { MILLION = 1000000, LONG_SEARCH_MILLIONS = 250 };

void patience_spend(Patience *patience, uint64_t links)
{
    uint64_t before = patience->searched / MILLION, now = (patience->searched += links) / MILLION;
    if (now == before || patience->ended)
        return;
    patience->ended = patience->interrupted = !monitor_progress(
        patience->monitor, (weft_progress){"searching for paths", (double)now, 0, "million links"});
    if (before >= LONG_SEARCH_MILLIONS || now < LONG_SEARCH_MILLIONS)
        return;
    if (patience->optional)
        patience->ended = true;
    else
        monitor_warn(patience->monitor,
                     "the fewest steps are hard to find here and may take minutes; interrupt for "
                     "the best schedule so far, or use --method span");
}
