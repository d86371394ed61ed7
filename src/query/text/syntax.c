#include "query/text/syntax.h"

/* ---- Words ---- */

int kithi_find_word(const char *list, const char *word, size_t length) {
    for (int place = 0; *list; place++) {
        const char *end = strchr(list, ' ');
        if ((size_t)(end - list) == length && memcmp(list, word, length) == 0) return place;
        list = end + 1;
    }
    return -1;
}

const char *kithi_word_at(const char *list, size_t place) {
    while (place) place -= *list++ == ' ';
    return list;
}

bool kithi_is_typographic(const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    switch (bytes[0]) {
    case 0xC2: return true;                                 /* the signs of Latin-1 */
    case 0xE2:                                              /* general punctuation */
    case 0xE3: return bytes[1] == 0x80;                     /* that of CJK */
    case 0xEF: return bytes[1] == 0xBB || bytes[1] == 0xBC; /* the BOM, and full-width forms */
    default: return bytes[0] >= 0xFE;                       /* the BOM of UTF-16 */
    }
}

bool kithi_begins_name(const char *text) {
    const unsigned byte = (unsigned char)*text;
    return byte < 0x80 ? (byte | ' ') - 'a' < 26 || byte == '_' : !kithi_is_typographic(text);
}

size_t kithi_name_length(const char *text) {
    const char *at = text;
    while (kithi_begins_name(at) || (*at && strchr("0123456789:<>-.", *at)) ||
           (*at == '/' && at[1] != '/' && at[1] != '*'))
        at++;
    return (size_t)(at - text);
}

size_t kithi_var_named(const kithi_var_names *names, const char *name) {
    size_t var = 0;
    while (var < KITH_MAX_VARS && strcmp(names->of[var], name) != 0) var++;
    return var;
}

/* ---- Meanings ---- */

kithi_inheritance kithi_inheritance_of(const kithi_store *store, const kith_term *term) {
    const kithi_type *type = kithi_type_of(&store->types, term->id);
    if (!type || !type->desc.inheritable || kithi_is_pair(term->id))
        return KITHI_NOTHING_TO_INHERIT;
    return term->from || term->via || term->match == KITH_WITHOUT || kithi_is_tag(type)
               ? KITHI_SEES_INHERITED
               : KITHI_WRITES_OWN;
}

/* Where flecs lets a term that may be absent bind its target, it skips the later terms about that
 * variable. And it visits no entities unless a term is about them. */
uint32_t kithi_find_disagreement(const kith_term *terms, uint32_t count, uint32_t joined) {
    bool has_this = false;
    uint32_t bound = kithi_operand_bit(KITH_THIS);
    uint32_t unbound_before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const kith_term *term = &terms[i];
        const kith_entity target = kith_id_target(term->id);
        const uint32_t unbound =
            kith_id_type(term->id) == KITH_EQUALS ? 0 : kithi_operand_bit(target) & ~bound;
        if (joined >> i & 1 ? unbound != unbound_before : unbound && term->match == KITH_OPTIONAL)
            return unbound ? i : i - 1;
        if (term->match == KITH_WITH)
            bound |= kithi_operand_bit(term->from) | kithi_operand_bit(target);
        has_this |= !term->from || target == KITH_THIS;
        unbound_before = unbound;
    }
    return has_this ? KITHI_NONE : count;
}
