/* A host program may have set a locale with a decimal comma. Between these two calls, the calling
   thread reads and writes numbers with a point. */
#ifndef WEFT_CORE_C_LOCALE_H
#define WEFT_CORE_C_LOCALE_H

#include <locale.h>

static inline locale_t enter_c_locale(void)
{
    return uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
}

static inline void leave_c_locale(locale_t previous)
{
    locale_t ours = uselocale(previous);
    if (ours != previous)
        freelocale(ours);
}

#endif
