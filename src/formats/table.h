/* Rows of cells, as spreadsheets save them and people type them. A row's cells are separated by
   semicolons, else by tabs, else by commas, else by spaces. Cells may be quoted. `#` and `//`
   start comments. Blank rows, and empty cells before a row's first value and after its last, are
   dropped. */
#ifndef WEFT_FORMATS_TABLE_H
#define WEFT_FORMATS_TABLE_H

#include "formats/input.h"

typedef struct Table {
    Input *input; /* for BAD_LINE */
    char **cells;
    size_t count; /* of the current row; 0 at the end of the file */
    size_t capacity;
} Table;

/* Close it whether or not opening succeeds. */
weft_status table_open(const char *path, Table *table, weft_error *error);
void table_close(Table *table);

weft_status table_next(Table *table, weft_error *error);

/* Splits a line that the caller read from table->input itself. */
weft_status table_split(Table *table, char *line, weft_error *error);

/* Whether the cell is there and looks like a number, with a decimal point or comma. A row before
   the data whose first cell does not is a title or a header. */
bool table_is_number(const Table *table, size_t column);

/* The first cell of this row that is one of `names`, separated by '|', or -1. */
int table_find(const Table *table, const char *names);

/* A cell's value, from `least` to `most`. Messages call the cell `what`. A decimal comma is
   taken unless it could also separate thousands. */
weft_status table_real(const Table *table, size_t column, const char *what, double least,
                       double most, double *value, weft_error *error);
weft_status table_integer(const Table *table, size_t column, const char *what, int64_t least,
                          int64_t most, int64_t *value, weft_error *error);

#endif
