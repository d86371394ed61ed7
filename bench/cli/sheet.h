/* Rows and columns on stdout, in any of the formats. Its texts are the program's own, and hold
 * nothing that CSV or JSON would have to escape. */
#ifndef BENCH_SHEET_H
#define BENCH_SHEET_H

#include "model/workload.h"

typedef enum sheet_format { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } sheet_format;

typedef struct sheet_column {
    const char *key;     /* in CSV and JSON */
    const char *heading; /* in the table; NULL leaves the column out of it */
    int width;           /* in the table; negative aligns left */
    int decimals;        /* in the table */
} sheet_column;

/* The text, if there is one; else the number, where NAN is no value. */
typedef struct cell {
    const char *text;
    double number;
} cell;

typedef struct sheet {
    sheet_format format;
    const sheet_column *columns;
    size_t column_count;
    size_t rows_written;
} sheet;

/* A sheet is begun, given its rows, ended, given facts about the whole, and closed. */
void sheet_begin(sheet *out);
/* A cell for each column. */
void sheet_row(sheet *out, const cell *cells);
/* The first facts are the settings that every run has. */
void sheet_end_rows(sheet *out, const settings *chosen);
/* CSV has no place for facts, and leaves them out. */
void sheet_fact(const sheet *out, const char *key, cell value);
void sheet_close(const sheet *out);

#endif
