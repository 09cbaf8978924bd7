/* Headers that name a source and a destination, as those of traces, flows and edge lists do. */
#ifndef WEFT_FORMATS_COLUMNS_H
#define WEFT_FORMATS_COLUMNS_H

#include "formats/table.h"

/* If the row is such a header, takes it as the table's and gives those two columns. */
bool columns_take_header(Table *table, int *source, int *destination);

/* Whether the header calls this column a name or a note, so that no reader may guess at it. */
bool columns_is_remark(const Table *table, size_t column);

#endif
