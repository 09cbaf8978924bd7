/* Rows of cells, as spreadsheets save them and people type them. A row's cells are separated by
   semicolons, else by tabs, else by commas, else by spaces. Cells may be quoted. `#` and `//`
   start comments. Blank rows, and empty cells after a row's last value, are dropped. So are those
   before its first, and tabs that only align, unless a header has given the cells their places. */
#ifndef WEFT_FORMATS_TABLE_H
#define WEFT_FORMATS_TABLE_H

#include "formats/input.h"

typedef struct Table {
    Input *input; /* for BAD_LINE */
    char **cells;
    size_t count;      /* of the current row; 0 at the end of the file */
    size_t first;      /* the first cell that is not empty */
    bool keeps_places; /* of empty cells at the start of a row; a header sets it */

    char **fields; /* the row with all its leading empty cells */
    size_t capacity;
    size_t tabs; /* in the row, if each ends a cell */
    size_t header_tabs, header_width;
    uint64_t required; /* a bit a column */
} Table;

/* Close it whether or not opening succeeds. */
weft_status table_open(const char *path, Table *table, weft_error *error);
void table_close(Table *table);

weft_status table_next(Table *table, weft_error *error);

/* Takes the current row for the header. In it and below it, empty cells keep their places. */
void table_take_header(Table *table);

/* Like table_find in the header, for a column that every row must fill. Tabs that would leave it
   empty are taken to align the row. */
int table_require(Table *table, const char *names);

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
