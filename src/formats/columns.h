/* Tables whose header names a source and a destination, such as traces and lists of flows. Under
 * such a header an empty cell keeps its place even at the start of a row. */
#ifndef WEFT_FORMATS_COLUMNS_H
#define WEFT_FORMATS_COLUMNS_H

#include "formats/table.h"

#define SOURCE_NAMES "source|src|from|sender|source id|src id|source node"
#define DESTINATION_NAMES                                                                          \
    "destination|dst|dest|to|receiver|target|destination id|dst id|dest id|destination node"

/* Like table_next. Sets `named` on reading the header; start it as false. */
weft_status columns_next(Table *table, bool *named, weft_error *error);

#endif
