/* The load on each link of one run, as a figure that suits the network. */
#ifndef WEFT_REPORT_FIGURES_LINK_MAP_H
#define WEFT_REPORT_FIGURES_LINK_MAP_H

#include "formats/result.h"
#include "report/figures/gnuplot.h"

#define LINK_LOADS "link_load.load"

/* How to read the figure of a run that has link loads. */
const char *link_map_caption(const json_t *run);

/* Makes the colour scale of `canvas` reach the loads of a run, so that maps can share it. */
weft_status link_map_widen_scale(const json_t *run, Canvas *canvas, weft_error *error);

weft_status link_map_write(const json_t *run, const Canvas *canvas, FILE *script,
                           weft_error *error);

#endif
