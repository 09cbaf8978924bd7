#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): madvise is not in POSIX */
#include "sim/pages.h"

#include <stdint.h>
#include <sys/mman.h>

void advise_huge_pages(void *memory, size_t bytes)
{
    size_t lead = -(uintptr_t)memory % HUGE_PAGE;
    if (memory && bytes >= lead + HUGE_PAGE)
        madvise((char *)memory + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}
