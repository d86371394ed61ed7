#include "scene/write/printer.h"

#include "scene/format.h"

#include <jansson.h>
#include <string.h>

/* Makes the text longer, and gives the new bytes to fill; NULL after a mistake. */
static char *extend(kithi_printer *printer, size_t size) {
    if (!kithi_is_printing(printer) ||
        !kithi_check_text_size(printer->pool->mistake, printer->size + size))
        return NULL;
    printer->text =
        kithi_scene_grow(printer->pool, printer->text, &printer->capacity, printer->size + size, 1);
    if (!printer->text) return NULL;
    printer->size += size;
    return printer->text + printer->size - size;
}

static void print_bytes(kithi_printer *printer, const char *bytes, size_t size) {
    char *room = size ? extend(printer, size) : NULL;
    if (room) memcpy(room, bytes, size);
}

void kithi_print_raw(kithi_printer *printer, const char *text) {
    print_bytes(printer, text, strlen(text));
}

static void start_line(kithi_printer *printer) {
    kithi_print_raw(printer, "\n");
    char *indent = extend(printer, 2 * printer->depth);
    if (indent) memset(indent, ' ', 2 * printer->depth);
}

void kithi_print_open(kithi_printer *printer, const char *bracket, kithi_spread spread) {
    kithi_print_raw(printer, bracket);
    printer->depth++;
    if (spread == KITHI_ONE_LINE) printer->open_on_line++;
    printer->is_empty = true;
}

void kithi_print_close(kithi_printer *printer, const char *bracket) {
    printer->depth--;
    if (printer->open_on_line) {
        printer->open_on_line--;
    } else if (!printer->is_empty) {
        start_line(printer);
    }
    kithi_print_raw(printer, bracket);
    printer->is_empty = false;
}

void kithi_print_item(kithi_printer *printer) {
    if (!printer->is_empty) kithi_print_raw(printer, printer->open_on_line ? ", " : ",");
    if (!printer->open_on_line) start_line(printer);
    printer->is_empty = false;
}

void kithi_print_key(kithi_printer *printer, const char *prefix, const kithi_where *where) {
    kithi_print_item(printer);
    kithi_print_raw(printer, "\"");
    kithi_print_raw(printer, prefix);
    kithi_print_escaped(printer, where, where->key);
    kithi_print_raw(printer, "\": ");
}

static bool needs_no_escape(const char *text) {
    while (*text >= ' ' && *text <= '~' && *text != '"' && *text != '\\') text++;
    return !*text;
}

void kithi_print_escaped(kithi_printer *printer, const kithi_where *where, const char *text) {
    if (needs_no_escape(text)) {
        kithi_print_raw(printer, text);
        return;
    }
    kithi_mistake *mistake = printer->pool->mistake;
    json_error_t error = {0};
    json_t *string = json_pack_ex(&error, 0, "s", text);
    if (!string && json_error_code(&error) == json_error_invalid_utf8)
        kithi_note_mistake(mistake, KITH_ERR_FORMAT, where, "the text is not UTF-8");
    const size_t size = json_dumpb(string, NULL, 0, JSON_ENCODE_ANY);
    char *quoted = kithi_got_memory(mistake, size > 0) ? extend(printer, size) : NULL;
    if (quoted &&
        kithi_got_memory(mistake, json_dumpb(string, quoted, size, JSON_ENCODE_ANY) == size)) {
        memmove(quoted, quoted + 1, size - 2);
        printer->size -= 2;
    }
    json_decref(string);
}

void kithi_print_string(kithi_printer *printer, const kithi_where *where, const char *text) {
    kithi_print_raw(printer, "\"");
    kithi_print_escaped(printer, where, text);
    kithi_print_raw(printer, "\"");
}
