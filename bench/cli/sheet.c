#include "cli/sheet.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#ifdef __OPTIMIZE__
#define BUILD_KIND "optimised"
#else
#define BUILD_KIND "NOT optimised: its times mean nothing"
#endif

/* Counts in full, and measurements to more digits than they are good for. */
static void print_number(double number) {
    printf("%.*g", number == floor(number) ? 15 : 6, number);
}

static void print_plain(cell value) {
    if (value.text) {
        fputs(value.text, stdout);
    } else if (isfinite(value.number)) {
        print_number(value.number);
    }
}

static void print_json_member(const char *key, cell value) {
    printf("\"%s\": ", key);
    if (value.text) {
        printf("\"%s\"", value.text);
    } else if (isfinite(value.number)) {
        print_number(value.number);
    } else {
        fputs("null", stdout);
    }
}

static void print_table_cell(const sheet_column *column, cell value) {
    if (!column->heading) return;
    if (value.text || !isfinite(value.number)) {
        printf("  %*s", column->width, value.text ? value.text : "-");
    } else {
        printf("  %*.*f", column->width, column->decimals, value.number);
    }
}

static void print_cell(const sheet *out, size_t index, cell value) {
    const sheet_column *column = &out->columns[index];
    switch (out->format) {
    case FORMAT_TABLE: print_table_cell(column, value); break;
    case FORMAT_CSV:
        if (index > 0) putchar(',');
        print_plain(value);
        break;
    case FORMAT_JSON:
        if (index > 0) fputs(", ", stdout);
        print_json_member(column->key, value);
        break;
    }
}

void sheet_begin(sheet *out) {
    if (out->format == FORMAT_JSON) {
        fputs("{\n  \"results\": [", stdout);
        return;
    }
    for (size_t i = 0; i < out->column_count; i++) {
        const sheet_column *column = &out->columns[i];
        print_cell(out, i,
                   (cell){.text = out->format == FORMAT_CSV ? column->key : column->heading});
    }
    putchar('\n');
}

void sheet_row(sheet *out, const cell *cells) {
    const bool json = out->format == FORMAT_JSON;
    if (json) fputs(out->rows_written ? ",\n    {" : "\n    {", stdout);
    for (size_t i = 0; i < out->column_count; i++) print_cell(out, i, cells[i]);
    putchar(json ? '}' : '\n');
    out->rows_written++;
}

void sheet_end_rows(sheet *out, const settings *chosen) {
    if (out->format == FORMAT_JSON) fputs("\n  ]", stdout);
    if (out->format == FORMAT_TABLE) putchar('\n');
    char seed[24]; /* as text, because a double cannot hold every seed */
    snprintf(seed, sizeof seed, "%" PRIu64, chosen->seed);
    sheet_fact(out, "build", (cell){.text = BUILD_KIND});
    sheet_fact(out, "rounds", (cell){.number = (double)chosen->rounds});
    sheet_fact(out, "seed", (cell){.text = seed});
}

void sheet_fact(const sheet *out, const char *key, cell value) {
    if (out->format == FORMAT_JSON) {
        fputs(",\n  ", stdout);
        print_json_member(key, value);
    } else if (out->format == FORMAT_TABLE) {
        printf("%s: ", key);
        print_plain(value);
        putchar('\n');
    }
}

void sheet_close(const sheet *out) {
    if (out->format == FORMAT_JSON) fputs("\n}\n", stdout);
}
