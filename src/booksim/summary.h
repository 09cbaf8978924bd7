/* The `booksim` member of a result: all that BookSim's closing lines say. */
#ifndef WEFT_BOOKSIM_SUMMARY_H
#define WEFT_BOOKSIM_SUMMARY_H

#include "booksim/figures.h"

#include <weft/booksim.h>

/* `simulations` lists those that finished, and `course` is the last that was run. NULL if memory
   runs out. */
json_t *summary_to_json(const weft_booksim *booksim, const Course *course, const Figures *figures,
                        json_t *simulations);

#endif
