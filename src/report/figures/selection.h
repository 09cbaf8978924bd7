/* Which curves and points a report shows, and under what names. */
#ifndef WEFT_REPORT_FIGURES_SELECTION_H
#define WEFT_REPORT_FIGURES_SELECTION_H

#include "report/figures/curves.h"

/* Applies --curve and --label, tells equal labels apart, and gives each curve its style. */
weft_status curve_set_select(CurveSet *set, const weft_options *options, weft_error *error);

/* --at-load, or else a high load that every simulated curve carries with room to spare. */
double load_for_details(const CurveSet *set, const weft_options *options);

/* Among a curve's points with a list at `path` that is not empty, the nearest to `load`, or NULL.
 */
const ShownPoint *point_with(const ShownCurve *curve, const char *path, double load);

/* The curve's label, and the load and any trouble of one point. */
enum { POINT_NAME_SIZE = 512 };
const char *name_shown_point(const ShownCurve *curve, const ShownPoint *point,
                             char name[POINT_NAME_SIZE]);

#endif
