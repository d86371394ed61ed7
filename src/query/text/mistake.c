#include "query/text/mistake.h"

#include "base/distance.h"
#include "query/text/print.h"
#include "query/text/syntax.h"
#include "storage/relations/names.h"

/* ---- The nearest name ---- */

/* A score is a distance, above a number that breaks ties and says whose it is. */
enum { DISTANCE_SHIFT = KITHI_TYPE_SHIFT + 1 };

static uint64_t better(uint64_t best, const char *unknown, const char *known, uint64_t number) {
    const uint64_t score = (uint64_t)kithi_edit_distance(unknown, known) << DISTANCE_SHIFT | number;
    return score < best ? score : best;
}

kith_id kithi_nearest_type(const kithi_store *store, const char *name) {
    uint64_t best = UINT64_MAX;
    for (size_t place = 0; place < store->types.by_place.count; place++) {
        const kithi_type *type = store->types.by_place.items[place];
        if (!type || kithi_is_hidden(type->desc.id)) continue;
        char written[KITHI_LONGEST_WORD + 1];
        kithi_text word = kithi_text_into(written, sizeof written, 0);
        kithi_print_type(&word, store, type->desc.id);
        best = better(best, name, written, kithi_type_number(type->desc.id));
    }
    return KITH_TYPE_ID(best);
}

kith_entity kithi_nearest_entity(const kithi_store *store, kith_entity parent, const char *name) {
    const kithi_sparse names = kithi_sparse_plain(kithi_known_type(&store->types, KITHI_NAME));
    uint64_t best = ~KITH_ANY;
    for (uint32_t row = 0; row < names.rows->count; row++) {
        const kithi_name *known = (const void *)kithi_cell(names.values, row);
        best =
            better(best, name, known->text, KITH_TYPE_ID(known->parent != parent) | known->owner);
    }
    return kith_id_target(best);
}

void kithi_spell_nearest(kithi_text *text, const kithi_store *store, const kithi_fault *fault) {
    if (fault->id || fault->entity) kithi_text_string(text, "; the nearest is ");
    if (fault->id) kithi_print_type(text, store, fault->id);
    if (fault->entity) kithi_print_entity(text, store, fault->entity);
}

/* ---- The place and the reason ---- */

void kithi_spell_place(kithi_text *text, const kithi_fault *fault) {
    const char *token = fault->name + (uint32_t)fault->other;
    size_t line = 1;
    size_t column = strncmp(fault->name, "\xEF\xBB\xBF", 3) != 0; /* a BOM takes no room */
    for (const char *at = fault->name; at < token; at++) {
        const bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    if (strpbrk(fault->name, "\r\n")) {
        kithi_text_string(text, "line ");
        kithi_text_number(text, line, 10);
        kithi_text_string(text, ", ");
    }
    kithi_text_string(text, "column ");
    kithi_text_number(text, column, 10);

    char shown[KITHI_LONGEST_WORD + 1] = "";
    const size_t length = (size_t)(fault->other >> 32);
    memcpy(shown, token, length < KITHI_LONGEST_WORD ? length : KITHI_LONGEST_WORD);
    kithi_text_string(text, length ? ", at `" : ", at the end");
    kithi_text_name(text, shown);
    if (length) kithi_text_char(text, '`');
}

void kithi_spell_reason(kithi_text *text, const kithi_fault *fault) {
    /* Each name is followed by what stands for it. */
    static const char signs[] = "KITH_FILTER\0`_`\0"
                                "KITH_ANY_OF\0`||`\0"
                                "KITH_ANY_TYPE\0a wildcard type\0"
                                "`from`\0a source\0";
    for (const char *at = fault->text; *at;) {
        const char *name = signs;
        while (*name && strncmp(at, name, strlen(name)) != 0) {
            name += strlen(name) + 1;
            name += strlen(name) + 1;
        }
        if (*name) {
            kithi_text_string(text, name + strlen(name) + 1);
            at += strlen(name);
        } else {
            kithi_text_char(text, *at++);
        }
    }
}
