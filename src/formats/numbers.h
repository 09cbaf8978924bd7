/* A whole file of numbers, with the titles, headers and row labels that people put round them. */
#ifndef WEFT_FORMATS_NUMBERS_H
#define WEFT_FORMATS_NUMBERS_H

#include "formats/table.h"

typedef struct NumberRow {
    size_t start, count; /* in `values` */
    size_t line;
} NumberRow;

typedef struct Numbers {
    double *values;
    NumberRow *rows;
    size_t value_count, value_capacity, row_count, row_capacity;
} Numbers;

/* Whether the table's row is a title or a header: it has no number after its first cell, or words
 * there. */
bool numbers_is_heading(const Table *table);

/* Adds the table's row and all that follow. Words in a row's first cell are its label. */
weft_status numbers_read(Table *table, const char *what, double least, Numbers *numbers,
                         weft_error *error);
void numbers_free(Numbers *numbers);

#endif
