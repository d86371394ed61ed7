#include "query/text/print.h"

#include "query/text/syntax.h"
#include "storage/relations/names.h"

/* ---- Names ---- */

static void print_word(kithi_text *text, const char *list, size_t place) {
    for (const char *at = kithi_word_at(list, place); *at != ' '; at++) kithi_text_char(text, *at);
}

/* Writes a name or a path, in quotes if it needs them. False, with nothing written, if that would
 * be too long to read back. */
static bool print_name(kithi_text *text, const char *name) {
    const size_t length = strlen(name);
    const bool is_bare = kithi_begins_name(name) && kithi_name_length(name) == length &&
                         !strchr(name, '.') && kithi_find_word(KITHI_FLAGS "_ ", name, length) < 0;
    char written[KITHI_LONGEST_WORD + 1];
    kithi_text word = kithi_text_into(written, sizeof written, SIZE_MAX);
    if (!is_bare) kithi_text_char(&word, '"');
    for (; *name; name++) {
        if (*name == '"' || *name == '\\') kithi_text_char(&word, '\\');
        kithi_text_name(&word, (const char[]){*name, '\0'});
    }
    if (!is_bare) kithi_text_char(&word, '"');
    if (word.length > KITHI_LONGEST_WORD) return false;
    kithi_text_string(text, written);
    return true;
}

void kithi_print_type(kithi_text *text, const kithi_store *store, kith_id id) {
    const char *name = kithi_known_type(&store->types, id)->desc.name;
    char built_in[sizeof "Disabled"];
    if (id >= KITH_CHILD_OF) {
        kithi_text word = kithi_text_into(built_in, sizeof built_in, 0);
        print_word(&word, KITHI_BUILT_INS, kithi_type_place(id));
        if (!kithi_type_named(&store->types, built_in)) name = built_in;
    }
    if (print_name(text, name)) return;
    kithi_text_string(text, "#t");
    kithi_text_number(text, kithi_type_number(id), 10);
}

/* False, with nothing written, if the entity or one above it has no name, or the path is long. */
static bool print_path(kithi_text *text, const kithi_store *store, kith_entity entity) {
    char path[KITHI_LONGEST_WORD + 1];
    size_t start = sizeof path;
    for (char after = '\0'; entity; after = '/') {
        const kithi_name *name = kithi_name_of(store, entity);
        const size_t length = name ? strlen(name->text) : SIZE_MAX;
        if (length >= start) return false;
        path[--start] = after;
        start -= length;
        memcpy(path + start, name->text, length);
        entity = name->parent;
    }
    return print_name(text, path + start);
}

void kithi_print_entity(kithi_text *text, const kithi_store *store, kith_entity entity) {
    if (entity == KITH_GLOBAL) {
        kithi_text_string(text, "#global");
    } else if (!kithi_is_alive(store, entity) || !print_path(text, store, entity)) {
        kithi_text_char(text, '#');
        kithi_text_number(text, kith_entity_slot(entity), 10);
        kithi_text_char(text, 'v');
        kithi_text_number(text, kithi_generation(entity), 10);
    }
}

void kithi_spell_var(kithi_text *text, const kith_query *query, size_t var) {
    kithi_text_char(text, '$');
    if (query->var_names) {
        kithi_text_string(text, query->var_names->of[var]);
    } else {
        kithi_text_number(text, var, 10);
    }
}

/* ---- Terms ---- */

typedef struct printer {
    kithi_text *text;
    const kithi_store *store;
    const kith_query *query;
    char wildcard; /* of this term: `_` if it only filters, else `*` */
} printer;

static void put(const printer *out, const char *string) {
    kithi_text_string(out->text, string);
}

/* Writes a source or a target. */
static void print_operand(const printer *out, kith_entity entity) {
    if (entity == KITH_THIS) {
        put(out, "$this");
    } else if (kithi_is_handle(entity)) {
        kithi_print_entity(out->text, out->store, entity);
    } else if (kithi_is_operand(entity)) {
        kithi_spell_var(out->text, out->query, (size_t)(entity - KITH_VAR(0)));
    } else if (entity == KITH_ANY_TARGET) {
        kithi_text_char(out->text, out->wildcard);
    } else {
        print_word(out->text, KITHI_WILDCARDS, (size_t)(entity - KITH_ANY_OBJECT));
    }
}

static void print_source(const printer *out, const kith_term *term) {
    if (term->from) print_operand(out, term->from);
    if (!term->via) return;
    if (term->from) put(out, "|");
    const kith_id relation = kith_id_type(term->via);
    if (term->via == KITH_SELF_OR_UP(relation)) put(out, "self|");
    put(out, term->via == relation ? "via" : "up");
    if (relation == KITH_CHILD_OF && term->via != relation) return;
    put(out, " ");
    kithi_print_type(out->text, out->store, relation);
}

static void print_brackets(const printer *out, kith_access access, bool changed, bool is_alone) {
    const uint32_t words = (access ? 1U : 0) | (changed ? 2U : 0) | (is_alone ? 4U : 0);
    const char *joint = "[";
    for (uint32_t rest = words; rest; joint = ", ") {
        const uint32_t word = kithi_take_bit(&rest);
        put(out, joint);
        print_word(out->text, word ? "changed any " : KITHI_ACCESSES, word ? word - 1 : access);
    }
    if (words) put(out, "] ");
}

static void print_term(printer *out, const kith_term *term, bool is_alone) {
    const kith_entity target = kith_id_target(term->id);
    const bool is_any_type = kithi_spans_types(term->id);
    const bool is_equality = kith_id_type(term->id) == KITH_EQUALS;
    const bool is_blank = term->access == KITH_FILTER && (is_any_type || target == KITH_ANY_TARGET);
    out->wildcard = is_blank ? '_' : '*';
    print_brackets(out, is_blank ? KITH_ACCESS_DEFAULT : term->access, term->changed, is_alone);
    if (term->match == KITH_OPTIONAL) put(out, "?");
    if (is_equality) {
        if (!term->from) put(out, term->via ? "$this|" : "$this");
        print_source(out, term);
        put(out, term->match == KITH_WITHOUT ? " != " : " == ");
        print_operand(out, target);
        return;
    }
    if (term->match == KITH_WITHOUT) put(out, "!");
    const bool has_source = term->from || term->via;
    if (target && !has_source) put(out, "(");
    if (is_any_type) {
        kithi_text_char(out->text, out->wildcard);
    } else {
        kithi_print_type(out->text, out->store, term->id);
    }
    if (has_source) {
        put(out, "(");
        print_source(out, term);
    }
    if (target) {
        put(out, ", ");
        print_operand(out, target);
    }
    if (target || has_source) put(out, ")");
    if (term->access == KITH_ACCESS_DEFAULT &&
        kithi_inheritance_of(out->store, term) == KITHI_WRITES_OWN)
        put(out, "(self)");
}

void kithi_print_query(kithi_text *text, const kithi_store *store, const kith_query *query) {
    const kithi_plan *plan = &query->plan;
    kith_term terms[KITH_MAX_TERMS];
    for (uint32_t i = 0; i < plan->term_count; i++) terms[i] = kithi_given_term(plan, i);
    uint32_t joined = 0;
    for (uint32_t i = 0; i < plan->group_count; i++)
        joined |= plan->groups[i] & (plan->groups[i] - 1);

    printer out = {text, store, query, '*'};
    const bool needs_all = kithi_find_disagreement(terms, plan->term_count, joined) != KITHI_NONE;
    if (needs_all) put(&out, "#all");
    for (uint32_t i = 0; i < plan->term_count; i++) {
        if (i || needs_all) put(&out, joined >> i & 1 ? " || " : ", ");
        print_term(&out, &terms[i], terms[i].match == KITH_ANY_OF && !(plan->grouped >> i & 1));
    }
}
