/* Plug-ins: shared objects that add topologies, routings and patterns. */
#ifndef WEFT_PLUGIN_H
#define WEFT_PLUGIN_H

#include <weft/monitor.h>
#include <weft/pattern.h>
#include <weft/routing.h>

/* What a plug-in defines, usually through WEFT_PLUGIN: its descriptors, ending with NULL. */
WEFT_API const weft_descriptor *const *weft_plugin_descriptors(void);

/* Write WEFT_PLUGIN(&my_routing.about, &my_pattern.about) once in a plug-in. */
#define WEFT_PLUGIN(...)                                                                           \
    const weft_descriptor *const *weft_plugin_descriptors(void)                                    \
    {                                                                                              \
        static const weft_descriptor *const descriptors[] = {__VA_ARGS__, NULL};                   \
        return descriptors;                                                                        \
    }

/* Loads a plug-in, which runs its code, and registers its descriptors. One that has the name of
   an earlier descriptor takes its place, with a warning. The plug-in is never unloaded. */
WEFT_API weft_status weft_plugin_load(weft_context *context, const char *path,
                                      const weft_monitor *monitor, weft_error *error);

#endif
