#include "state/diff/compare.h"

#include "base/text.h"
#include "state/element.h"
#include "state/hash.h"
#include "storage/relations/names.h"
#include "storage/types/enums.h"
#include "storage/types/members.h"
#include "world/errors/report.h"

#include <string.h>

/* ---- Wording differences ---- */

enum { LONGEST_NAME = 48 };

static const char *const in_the[] = {" in the first", " in the second"};

/* A member's element of one kind, in each state. A whole text is one element. */
typedef struct elements {
    kith_kind kind;
    const char *of[2];
    size_t sizes[2];
    const kithi_type *enums[2]; /* NULL where the member names none */
} elements;

/* Counts one difference, and begins its text. What is written beyond the caller's room goes
 * nowhere. */
static kithi_text begin(kithi_differences *found, const kithi_fact *fact, const char *member) {
    if (found->count++ >= found->capacity) return kithi_text_into(NULL, 0, 0);
    kith_difference *difference = &found->out[found->count - 1];
    const bool has_type = fact->type && fact->content <= KITHI_SHARES;
    *difference = (kith_difference){.entity = fact->entity,
                                    .type = has_type ? fact->type->desc.name : NULL,
                                    .target = fact->target};
    memcpy(difference->member, member, strlen(member));

    kithi_text text = kithi_text_into(difference->text, sizeof difference->text, LONGEST_NAME);
    if (fact->entity) {
        kithi_spell_entity(&text, found->stores[0], fact->entity);
        kithi_text_string(&text, ": ");
    }
    if (has_type) {
        kithi_spell_pair(&text, found->stores[0], fact->type->desc.name, fact->target);
        if (*member) kithi_text_char(&text, '.');
        kithi_text_string(&text, member);
    } else if (fact->type) {
        kithi_text_string(&text,
                          fact->content == KITHI_NAMES ? "its name" : "its maker's reference");
    }
    return text;
}

void kithi_differ_as_a_whole(kithi_differences *found, const char *words) {
    kithi_text text = begin(found, &(kithi_fact){0}, "");
    kithi_text_string(&text, words);
}

void kithi_differ_in_timer(kithi_differences *found, const char *system) {
    kithi_text text = begin(found, &(kithi_fact){0}, "");
    kithi_text_string(&text, system ? "the timer of system \"" : "the timer of a system");
    if (system) kithi_text_name(&text, system);
    kithi_text_string(&text, system ? "\" differs" : " differs");
}

void kithi_differ_in_life(kithi_differences *found, kith_entity first, kith_entity second) {
    kithi_text text = begin(found, &(kithi_fact){.entity = first ? first : second}, "");
    kithi_text_string(&text, "it is alive only");
    kithi_text_string(&text, in_the[!first]);
    if (!first || !second) return;
    kithi_text_string(&text, "; the second has ");
    kithi_spell_entity(&text, found->stores[0], second);
}

void kithi_differ_by_fact(kithi_differences *found, const kithi_fact *fact, size_t side) {
    kithi_text text = begin(found, fact, "");
    kithi_text_string(&text, " is only");
    kithi_text_string(&text, in_the[side]);
}

/* The name of one side's constant; "" if its element is none. */
static const char *constant_in(const elements *both, size_t side) {
    if (!both->enums[side]) return "";
    const kith_constant *constant = kithi_constant_of(
        &both->enums[side]->desc,
        kithi_widen(both->kind, kithi_load_bits(both->of[side], both->sizes[side])));
    return constant ? constant->name : "";
}

static void spell_element(kithi_text *text, const kithi_store *store, const elements *both,
                          size_t side) {
    if (both->kind == KITH_CHARS) {
        kithi_spell_chars(text, both->of[side], both->sizes[side]);
        return;
    }
    const uint64_t bits = kithi_load_bits(both->of[side], both->sizes[side]);
    const char *name = constant_in(both, side);
    if (both->kind == KITH_ENTITY) {
        kithi_spell_entity(text, store, bits);
    } else if (*name) {
        kithi_text_name(text, name);
        /* Two builds may number one constant differently, and the hash goes by the number. */
        if (strcmp(name, constant_in(both, !side)) != 0) return;
        kithi_text_string(text, " = ");
        kithi_spell_number(text, both->kind, bits);
    } else {
        kithi_spell_number(text, both->kind, bits);
    }
}

/* Spells out both elements, after a `verb` such as " is ". `member` is a path that fits
 * kith_difference::member, or "". */
static void differ_in_element(kithi_differences *found, const kithi_fact *fact, const char *member,
                              const char *verb, elements both) {
    kithi_text text = begin(found, fact, member);
    for (size_t side = 0; side < 2; side++) {
        kithi_text_string(&text, side ? ", " : verb);
        spell_element(&text, found->stores[0], &both, side);
        kithi_text_string(&text, in_the[side]);
    }
}

/* Notes a difference that has no elements to show. */
static void differ_somehow(kithi_differences *found, const kithi_fact *fact, const char *member) {
    kithi_text text = begin(found, fact, member);
    kithi_text_string(&text, " differs");
}

/* ---- Comparing values ---- */

static bool are_alike(elements both) {
    if (both.kind == KITH_CHARS) return strncmp(both.of[0], both.of[1], both.sizes[0]) == 0;
    return memcmp(both.of[0], both.of[1], both.sizes[0]) == 0;
}

/* A value, or a struct in it, in each state. */
typedef struct twins {
    const kithi_type *types[2];
    const char *values[2];
} twins;

static void compare_members(kithi_differences *found, const kithi_fact *fact, twins both,
                            kithi_text path);

/* Takes a path back to where it stood when it was copied. */
static void cut_back(kithi_text path) {
    if (path.length < path.capacity) path.out[path.length] = '\0';
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static void compare_member(kithi_differences *found, const kithi_fact *fact, twins both,
                           const kith_member *const members[2], kithi_text path) {
    const kith_kind kind = members[0]->kind;
    const size_t length = kind == KITH_CHARS ? 1 : kithi_length_of(members[0]);
    for (size_t at = 0; at < length; at++, cut_back(path)) {
        elements pair = {.kind = kind};
        twins inner = {0};
        for (size_t side = 0; side < 2; side++) {
            const kithi_types *types = &found->stores[side]->types;
            pair.sizes[side] = kind == KITH_CHARS ? kithi_length_of(members[side])
                                                  : kithi_element_size(types, members[side]);
            inner.values[side] = pair.of[side] =
                both.values[side] + members[side]->offset + at * pair.sizes[side];
            pair.enums[side] = kithi_enum_of(types, members[side]);
            if (kind == KITH_STRUCT)
                inner.types[side] = kithi_known_type(types, members[side]->type);
        }
        if (kind != KITH_STRUCT && are_alike(pair)) continue;

        kithi_text indexed = path;
        if (length > 1) {
            kithi_text_char(&indexed, '[');
            kithi_text_number(&indexed, at, 10);
            kithi_text_char(&indexed, ']');
        }
        if (kind == KITH_STRUCT) {
            compare_members(found, fact, inner, indexed);
        } else {
            differ_in_element(found, fact, path.out, " is ", pair);
        }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than KITH_MAX_NESTING */
static void compare_members(kithi_differences *found, const kithi_fact *fact, twins both,
                            kithi_text path) {
    assert(both.types[0] && both.types[1]);
    const kith_type_desc *desc = &both.types[0]->desc;
    if (!desc->member_count && (desc->size != both.types[1]->desc.size ||
                                memcmp(both.values[0], both.values[1], desc->size) != 0))
        differ_somehow(found, fact, path.out);
    for (size_t i = 0; i < desc->member_count; i++, cut_back(path)) {
        const char *name = desc->members[i].name;
        const kith_member *const members[] = {
            &desc->members[i], kithi_member_named(both.types[1], name, strlen(name))};
        kithi_text named = path;
        if (path.length) kithi_text_char(&named, '.');
        kithi_text_name(&named, name);
        if (members[1] && members[1]->kind == members[0]->kind &&
            kithi_length_of(members[1]) == kithi_length_of(members[0])) {
            compare_member(found, fact, both, members, named);
        } else {
            differ_somehow(found, fact, path.out);
        }
    }
}

/* The hash of a fact's value; 0 if it has none, or if its `save` hook fails, which is noted. */
static uint64_t hash_of(kithi_differences *found, size_t side, const kithi_fact *fact) {
    if (!fact->value) return 0;
    const uint64_t hash = kithi_hash_value(&found->stores[side]->types, fact->type, fact->value);
    if (!hash) found->unreadable = fact;
    return hash;
}

void kithi_compare_facts(kithi_differences *found, const kithi_fact *first,
                         const kithi_fact *second) {
    if (first->other != second->other) {
        differ_in_element(found, first, "",
                          first->content == KITHI_SHARES ? " is object "
                                                         : " is followed by sibling ",
                          (elements){KITH_ENTITY,
                                     {(const char *)&first->other, (const char *)&second->other},
                                     .sizes = {sizeof(kith_entity), sizeof(kith_entity)}});
    }
    if (hash_of(found, 0, first) == hash_of(found, 1, second)) return;

    const size_t count_before = found->count;
    if (first->content == KITHI_NAMES) {
        const char *texts[] = {((const kithi_name *)first->value)->text,
                               ((const kithi_name *)second->value)->text};
        differ_in_element(found, first, "", " is ",
                          (elements){KITH_CHARS,
                                     {texts[0], texts[1]},
                                     .sizes = {strlen(texts[0]), strlen(texts[1])}});
    } else if (first->value && second->value) {
        char path[sizeof found->out->member];
        compare_members(found, first,
                        (twins){{first->type, second->type}, {first->value, second->value}},
                        kithi_text_into(path, sizeof path, SIZE_MAX));
    }
    if (found->count == count_before) differ_somehow(found, first, "");
}
