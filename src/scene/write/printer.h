/* Lays JSON out in memory, so that it diffs well.
 *
 * jansson cannot: it has one precision for all numbers, and one layout for all levels. After a
 * mistake nothing more is printed, so callers need not check each call. */
#ifndef KITHI_SCENE_WRITE_PRINTER_H
#define KITHI_SCENE_WRITE_PRINTER_H

#include "scene/pool.h"

/* Start with only `pool` set. */
typedef struct kithi_printer {
    kithi_scene_pool *pool;
    char *text;
    size_t size, capacity;
    size_t depth;
    size_t open_on_line; /* how many of the open brackets keep to one line */
    bool is_empty;       /* the innermost has no item yet */
} kithi_printer;

typedef enum kithi_spread { KITHI_LINE_EACH, KITHI_ONE_LINE } kithi_spread;

/* False after a mistake, so that a long loop can stop. */
static inline bool kithi_is_printing(const kithi_printer *printer) {
    return printer->pool->mistake->status == KITH_OK;
}

void kithi_print_raw(kithi_printer *printer, const char *text);

void kithi_print_open(kithi_printer *printer, const char *bracket, kithi_spread spread);
void kithi_print_close(kithi_printer *printer, const char *bracket);

/* Begins an element of an array, or a key that the caller prints. */
void kithi_print_item(kithi_printer *printer);

/* Begins an item of an object, with the last key of `where` after a prefix. */
void kithi_print_key(kithi_printer *printer, const char *prefix, const kithi_where *where);

/* Text that is not UTF-8 is a mistake. The first leaves the quotes to the caller. */
void kithi_print_escaped(kithi_printer *printer, const kithi_where *where, const char *text);
void kithi_print_string(kithi_printer *printer, const kithi_where *where, const char *text);

#endif
